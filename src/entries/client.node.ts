// Node 20 has no WebSocket of its own.

import { WebSocket } from "ws";
import type { Client, ConnectOptions } from "../client/api.ts";
import { connectOn } from "../client/connect.ts";
import { webPlatform } from "../client/web-platform.ts";
import { lightFetch } from "../listeners/light-fetch.ts";
import type { WebSocketClass } from "../networks/websocket.ts";

export * from "./client.ts";

export function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  return connectOn(
    { ...webPlatform(WebSocket as unknown as WebSocketClass), fetch: lightFetch },
    url,
    options,
  );
}
