import type { Client, ConnectOptions } from "../client/api.ts";
import { connectOn } from "../client/connect.ts";
import { webPlatform } from "../client/web-platform.ts";

export type { Client, ConnectOptions, Destination, Place, Update } from "../client/api.ts";
export { type ClientScript, defineClient, type LoadingScreen, type Stage } from "../client/define-client.ts";
export { type ErrorCode, type Failure, PlayhallError } from "../core/errors.ts";
export type { End, EndReason } from "../protocol/notes.ts";
export type { GameSummary } from "../protocol/player-api.ts";
export { watch } from "../state/index.ts";

/**
 * Signs in at the Playhall that answers at `url`.
 *
 * Rejects with `unreachable`, `signed-out` for a token it does not know, or `bad-request` for a name it refuses.
 */
export function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  return connectOn(webPlatform(WebSocket), url, options);
}
