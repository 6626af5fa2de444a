import type { Clock } from "../core/clock.ts";
import type { Random } from "../core/random.ts";
import type { ErrorReporter } from "../core/signal.ts";
import type { Dial } from "../net/link.ts";

export interface TokenStore {
  get(key: string): string | undefined;
  set(key: string, token: string): void;
}

export type Reply = Pick<Response, "ok" | "status"> & { json(): Promise<unknown> };

export type Fetch = (
  url: URL,
  init: { method: string; headers: Record<string, string>; body: string | null; signal: AbortSignal },
) => Promise<Reply>;

/** All that a client needs from the outside: a browser's, Node's or a test's. */
export interface Platform {
  readonly clock: Clock;
  readonly random: Random;
  readonly dial: Dial;
  readonly fetch: Fetch;
  /** Gets what the game's own handlers throw. */
  readonly report: ErrorReporter;
  readonly tokens?: TokenStore | undefined;
  /** What a relative URL is relative to. */
  readonly baseUrl?: string | undefined;
}
