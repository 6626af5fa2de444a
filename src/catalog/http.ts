import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { type ErrorCode, type Failure, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { type Log, stackOf } from "../core/log.ts";

const statusByCode: Partial<Record<ErrorCode, ContentfulStatusCode>> = {
  "bad-request": 400,
  "signed-out": 401,
  "unknown-game": 404,
  "missing-place": 404,
  "seat-lost": 404,
  "too-large": 413,
  internal: 500,
  "start-failed": 500,
};

/** What every route shares: limits, CORS, and one shape for errors. */
export function createHttpApi(log: Log): OpenAPIHono {
  const app = new OpenAPIHono({
    defaultHook(result) {
      if (result.success) return;
      const issues = result.error.issues.map(
        ({ path, message }) => `${path.join(".") || "body"}: ${message}`,
      );
      throw new PlayhallError("bad-request", issues.join("; "));
    },
  });
  // Any origin may call, because no route trusts a cookie: a page can act only with a token that it holds.
  app.use("/api/*", cors({ origin: "*", allowHeaders: ["authorization", "content-type"], maxAge: 7200 }));
  const limitBody = bodyLimit({
    maxSize: limits.requestBytes,
    onError() {
      throw new PlayhallError("too-large", `A request may hold ${limits.requestBytes} bytes at most`);
    },
  });
  // The middleware builds a whole web stream, which is most of a request's cost. Node holds a body to its length.
  app.use("/api/*", (c, next) =>
    Number(c.req.header("content-length")) <= limits.requestBytes ? next() : limitBody(c, next),
  );
  app.onError((error, c) => {
    const { code, message } = failureOf(error, log);
    return c.json({ error: { code, message } }, statusByCode[code] ?? 503);
  });
  app.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  app.doc31("/api/openapi.json", { openapi: "3.1.0", info: { title: "Playhall catalog", version: "1" } });
  return app;
}

function failureOf(error: Error, log: Log): Failure {
  if (error instanceof PlayhallError) return error;
  if (error instanceof HTTPException && error.status < 500)
    return { code: "bad-request", message: error.message };
  log.error({ stack: stackOf(error) }, "A request failed");
  return { code: "internal", message: "The catalog failed; its log says why" };
}

/** @throws `signed-out` */
export function bearerToken(c: Context): string {
  const token = /^Bearer (\S+)$/i.exec(c.req.header("authorization") ?? "")?.[1];
  if (token === undefined)
    throw new PlayhallError("signed-out", "Send the token as Authorization: Bearer <token>");
  return token;
}

export const signedIn: Record<string, string[]>[] = [{ token: [] }];

type Json<Schema> = { content: { "application/json": { schema: Schema } } };
type Answer<Schema> = Json<Schema> & { description: string };

export function jsonBody<Schema extends z.ZodType>(
  schema: Schema,
): { body: Json<Schema> & { required: true } } {
  return { body: { required: true, content: { "application/json": { schema } } } };
}

const failure = z.object({ error: z.object({ code: z.string(), message: z.string() }) }).openapi("Failure");

export function answers<Schema extends z.ZodType>(
  schema: Schema,
): { 200: Answer<Schema>; default: Answer<z.ZodType> } {
  return {
    200: { description: "Success", content: { "application/json": { schema } } },
    default: {
      description: "A failure, with a stable code",
      content: { "application/json": { schema: failure } },
    },
  };
}
