import { systemClock } from "../core/clock.ts";
import { secureRandom } from "../core/random.ts";
import { reportToConsole } from "../core/signal.ts";
import { dialWebSocket, type WebSocketClass } from "../networks/websocket.ts";
import type { Platform, TokenStore } from "./platform.ts";

// Storage throws in sandboxed frames and when it is full. Play then works, but a reload makes a new guest.
const tabStorage: TokenStore = {
  get(key) {
    try {
      return sessionStorage.getItem(key) ?? undefined;
    } catch {
      return undefined;
    }
  },
  set(key, token) {
    try {
      sessionStorage.setItem(key, token);
    } catch {}
  },
};

/** The real world, through the web's own APIs. */
export function webPlatform(Socket: WebSocketClass): Platform {
  const page = globalThis.document?.baseURI;
  return {
    clock: systemClock,
    random: secureRandom,
    dial: (url) => dialWebSocket(Socket, url),
    fetch: (url, init) => fetch(url, init),
    report: reportToConsole,
    tokens: page === undefined ? undefined : tabStorage,
    baseUrl: page,
  };
}
