import { request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { json } from "node:stream/consumers";
import type { Fetch } from "../client/platform.ts";

/** As much of `fetch` as a client needs. Node's own costs several times the CPU, which a crowd of bots feels. */
export const lightFetch: Fetch = (url, { body, ...options }) =>
  new Promise((resolve, reject) => {
    const request = (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, (response) => {
      const status = response.statusCode ?? 0;
      resolve({ status, ok: status >= 200 && status < 300, json: () => json(response) });
    });
    request.on("error", reject).end(body ?? undefined);
  });
