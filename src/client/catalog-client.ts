import { type Failure, fromFailure, messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { describeValue } from "../core/storable.ts";
import type { Directions, GameSummary, Identity, SignIn } from "../protocol/player-api.ts";
import type { Platform, Reply } from "./platform.ts";

interface Call {
  readonly token?: string;
  readonly body?: object;
  readonly signal?: AbortSignal;
  readonly seconds?: number;
}

/** The catalog's HTTP routes for players. Every call may reject with `unreachable`. */
export class CatalogClient {
  readonly url: URL;
  readonly #platform: Platform;

  /** @throws `invalid-argument` */
  constructor(url: string | URL, platform: Platform) {
    this.url = parseUrl(String(url), platform.baseUrl);
    this.#platform = platform;
  }

  signInAsGuest(name: string | undefined): Promise<SignIn> {
    return this.#call("POST", "api/guests", { body: { name } });
  }

  identify(token: string): Promise<Identity> {
    return this.#call("GET", "api/me", { token });
  }

  rename(token: string, name: string): Promise<Identity> {
    return this.#call("PATCH", "api/me", { token, body: { name } });
  }

  games(): Promise<GameSummary[]> {
    return this.#call("GET", "api/games", {});
  }

  play(token: string, gameId: string | undefined, signal: AbortSignal): Promise<Directions> {
    return this.#call("POST", "api/play", { token, body: { gameId }, signal });
  }

  /** Fresh directions to the seat that the player already has. Rejects with `seat-lost`. */
  findSeat(token: string, { gameId, stay }: Directions, signal: AbortSignal): Promise<Directions> {
    return this.#call("POST", "api/seat", { token, body: { gameId, stay }, signal });
  }

  giveUpSeat(token: string, gameId: string, clientKey: string): Promise<unknown> {
    return this.#call("POST", "api/leave", {
      token,
      body: { gameId, clientKey },
      seconds: limits.lingerSeconds,
    });
  }

  async #call<T>(
    method: string,
    path: string,
    { token, body, signal, seconds = limits.requestSeconds }: Call,
  ): Promise<T> {
    const request = new AbortController();
    const abort = (): void => request.abort(new Error("no answer came"));
    const cancelDeadline = this.#platform.clock.after(seconds, abort);
    signal?.addEventListener("abort", abort);
    try {
      const response = await this.#platform.fetch(new URL(path, this.url), {
        method,
        headers: {
          ...(body && { "content-type": "application/json" }),
          ...(token !== undefined && { authorization: `Bearer ${encodeURIComponent(token)}` }),
        },
        body: body ? JSON.stringify(body) : null,
        signal: request.signal,
      });
      return await readAnswer<T>(response);
    } catch (error) {
      if (error instanceof PlayhallError) throw error;
      const cause = messageOf((error as Error).cause ?? error) || messageOf(error);
      throw new PlayhallError("unreachable", `Cannot reach Playhall at ${this.url}: ${cause}`, {
        cause: error,
      });
    } finally {
      cancelDeadline();
      signal?.removeEventListener("abort", abort);
    }
  }
}

async function readAnswer<T>(response: Reply): Promise<T> {
  const answer = (await response.json().catch(() => undefined)) as (T & { error?: Failure }) | undefined;
  if (response.ok && answer) return answer;
  if (typeof answer?.error?.code === "string") throw fromFailure(answer.error);
  throw new Error(`something else answered, with HTTP status ${response.status}`);
}

function parseUrl(text: string, base: string | undefined): URL {
  // Without this, "localhost:7350" would read as a URL with the scheme "localhost".
  const isBareHost = /^[^/]+:\d+(\/|$)/.test(text);
  try {
    const url = new URL(isBareHost ? `http://${text}` : text.replace(/^ws(s?):/, "http$1:"), base);
    if (/^https?:$/.test(url.protocol)) return new URL(url.pathname.replace(/\/*$/, "/"), url.origin);
  } catch {}
  throw new PlayhallError(
    "invalid-argument",
    `${describeValue(text)} is not a URL like "http://localhost:7350"`,
  );
}
