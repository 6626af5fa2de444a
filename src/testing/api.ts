import type { SaveSummary } from "../catalog/saves/archive.ts";
import type { Client, ConnectOptions } from "../client/api.ts";
import type { DeployReport } from "../fleet/rollout.ts";
import type { Contract } from "../protocol/contract.ts";
import type { Server } from "../server/api.ts";
import type { LogLine } from "./memory-log.ts";
import type { TestNetwork } from "./memory-network.ts";
import type { GameSource } from "./sources.ts";

export interface TestOptions {
  /** "fleet" by default. With "serve", the first place runs alone as under `playhall serve`. */
  readonly mode?: "fleet" | "serve";
  /** The same seed gives the same ids, codes and retry times. 1 by default. */
  readonly seed?: number;
  readonly maxServers?: number;
  readonly emptyTimeout?: number;
  readonly resumeTimeout?: number;
  /** Keeps errors off the console. They are still in `errors`. */
  readonly quiet?: boolean;
}

export interface RestartOptions {
  /** 0 by default. */
  readonly downtime?: number;
  /** What the fleet runs afterwards, if not the same. */
  readonly source?: GameSource | readonly GameSource[];
}

export interface TestDisk {
  /** While true, every checkpoint fails. */
  isFailing: boolean;
  /** Seconds from the start of a write until it is committed, and again until the server hears of it. */
  latency: number;
}

export interface TestClient extends Client {
  readonly network: TestNetwork;
}

/** A whole game in memory. Its time moves only inside those of its calls that say so. */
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

  /** Moves time on. */
  advance(seconds: number): Promise<void>;

  /**
   * Moves time on until a promise settles or a function returns something truthy, and gives that outcome.
   * Rejects with `timed-out` after `seconds`, 600 by default.
   */
  until<T>(goal: PromiseLike<T>, seconds?: number): Promise<T>;
  until<T>(goal: () => T, seconds?: number): Promise<NonNullable<T>>;

  /** Where checkpoints go, and the ways in which that can go wrong. */
  readonly disk: TestDisk;
  /** What `playhall saves list` would show. */
  saves(): Promise<SaveSummary[]>;

  /**
   * Kills the fleet as SIGKILL does, and starts it again `downtime` seconds later. Resolves once every save
   * has been restored or quarantined. Clients then come back by themselves as time moves on.
   */
  crash(options?: RestartOptions): Promise<void>;
  /** The same with SIGTERM. */
  restart(options?: RestartOptions): Promise<void>;
  /** Does what `playhall deploy` does, and moves time on until it is done. */
  deploy(source: GameSource | readonly GameSource[]): Promise<DeployReport>;

  /** Stops the fleet as SIGTERM does, moving time on until it has, and leaves the clients to notice. */
  stop(): Promise<void>;
  /** Stops the fleet and closes every client. */
  close(): Promise<void>;
}
