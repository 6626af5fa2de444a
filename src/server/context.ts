import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import type { CatalogApi } from "../protocol/fleet-api.ts";
import type { CheckpointQueue } from "./durable/checkpoint-queue.ts";
import type { Ticker } from "./ticker.ts";
import type { TimerGlobals } from "./timers.ts";
import type { WholeContracts } from "./whole-contract.ts";

/** The outside world, which all the servers of a worker share. */
export interface ServerContext {
  readonly clock: Clock;
  readonly log: Log;
  readonly ticker: Ticker;
  readonly catalog: CatalogApi;
  readonly random: Random;
  readonly contracts: WholeContracts;
  readonly checkpoints: CheckpointQueue;
  /** Seconds for which a restored server waits for its first player. */
  readonly resumeTimeout: number;
  /** Marks `work`, and all that it sets off, as this server's, in case it never returns. */
  runAs<T>(serverId: string, work: () => T): T;
  /** Undefined under `serve`. */
  readonly fleet: { readonly emptyTimeout: number } | undefined;
}

/** A place that is ready to be run, any number of times. */
export interface RunnablePlace {
  readonly id: string;
  readonly gameId: string;
  /** Every place of the game. */
  readonly places: readonly string[];
  readonly maxPlayers: number;
  readonly tickRate: number;
  readonly seatTimeout: number;
  /** Names its client script. */
  readonly build: string;
  /** Runs the server script afresh and gives its default export. */
  evaluate(globals: TimerGlobals): unknown;
  /** A stack trace that names the script's own lines. */
  explain(thrown: unknown): string;
}
