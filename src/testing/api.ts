import type { Client, ConnectOptions } from "../client/api.ts";
import type { Contract } from "../protocol/contract.ts";
import type { Server } from "../server/api.ts";
import type { LogLine } from "./memory-log.ts";
import type { TestNetwork } from "./memory-network.ts";

export interface TestOptions {
  /** "fleet" by default. With "serve", the first place runs alone as under `playhall serve`. */
  readonly mode?: "fleet" | "serve";
  /** The same seed gives the same ids, codes and retry times. 1 by default. */
  readonly seed?: number;
  readonly maxServers?: number;
  readonly emptyTimeout?: number;
  /** Keeps errors off the console. They are still in `errors`. */
  readonly quiet?: boolean;
}

export interface TestClient extends Client {
  readonly network: TestNetwork;
}

/** A whole game in memory. Its time moves only inside `advance`, `until`, `stop` and `close`. */
export interface TestGame {
  /** Seconds since the start. */
  readonly now: number;
  readonly logs: readonly LogLine[];
  /** The lines for what scripts and clients' handlers threw. A healthy test leaves this empty. */
  readonly errors: readonly LogLine[];

  /** Signs in a player, as `connect` from `playhall/client` does. */
  connect(options?: ConnectOptions): Promise<TestClient>;

  /** The running servers, of one place or of all, as their scripts see them, oldest first. */
  servers<C extends Contract = Contract>(placeId?: string): Server<C>[];

  advance(seconds: number): Promise<void>;

  /**
   * Moves time on until a promise settles or a function returns something truthy, and gives that outcome.
   * Rejects with `timed-out` after `seconds`, 600 by default.
   */
  until<T>(goal: PromiseLike<T>, seconds?: number): Promise<T>;
  until<T>(goal: () => T, seconds?: number): Promise<NonNullable<T>>;

  /** Stops the fleet as SIGTERM does, and leaves the clients to notice. */
  stop(): Promise<void>;
  /** Stops the fleet and closes every client. */
  close(): Promise<void>;
}
