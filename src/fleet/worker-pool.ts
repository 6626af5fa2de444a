import { type Clock, sleep, withDeadline } from "../core/clock.ts";
import { messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import { Emitter } from "../core/signal.ts";
import type { WorkerControl } from "./worker/worker.ts";

/** Called when a worker has ended, by itself or by `stop`. */
export type OnLost<W> = (worker: W, cause: string) => void;

export interface PoolOptions<W> {
  readonly clock: Clock;
  readonly log: Log;
  spawn(onLost: OnLost<W>): Promise<W>;
  onLost(worker: W): void;
}

const respawnWaitSeconds = 1;

/** The workers of one build. It replaces any that is lost. */
export class WorkerPool<W extends WorkerControl> {
  readonly #options: PoolOptions<W>;
  readonly #serverCounts = new Map<W, number>();
  readonly #added = new Emitter();
  readonly #spawning = new Set<Promise<void>>();
  #isStopping = false;

  constructor(options: PoolOptions<W>) {
    this.#options = options;
  }

  /** Starts all of the workers or none. */
  async open(count: number): Promise<void> {
    try {
      await Promise.all(Array.from({ length: count }, () => this.#add()));
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  /** The worker with the fewest servers, which counts one more until `release`. */
  async take(): Promise<W> {
    while (this.#serverCounts.size === 0) {
      await withDeadline(this.#options.clock, limits.workerReplySeconds, this.#added.next(), () => {
        throw new PlayhallError("start-failed", "No worker is running; the log says why");
      });
    }
    const [worker, count] = [...this.#serverCounts].reduce((best, next) => (next[1] < best[1] ? next : best));
    this.#serverCounts.set(worker, count + 1);
    return worker;
  }

  release(worker: W): void {
    const count = this.#serverCounts.get(worker);
    if (count !== undefined) this.#serverCounts.set(worker, count - 1);
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.allSettled(this.#spawning);
    await Promise.all(Array.from(this.#serverCounts.keys(), (worker) => worker.stop()));
  }

  async #add(): Promise<void> {
    const spawning = this.#options.spawn(this.#lose).then((worker) => {
      this.#serverCounts.set(worker, 0);
      this.#added.emit();
    });
    this.#spawning.add(spawning);
    await spawning.finally(() => this.#spawning.delete(spawning));
  }

  readonly #lose = (worker: W, cause: string): void => {
    const servers = this.#serverCounts.get(worker);
    this.#serverCounts.delete(worker);
    this.#options.onLost(worker);
    if (this.#isStopping) return;
    this.#options.log.error(
      { cause, servers },
      "A worker was lost, and its servers with it; starting another",
    );
    void this.#replace();
  };

  async #replace(): Promise<void> {
    while (!this.#isStopping) {
      try {
        return await this.#add();
      } catch (error) {
        this.#options.log.error({ error: messageOf(error) }, "A worker failed to start");
        await sleep(this.#options.clock, respawnWaitSeconds);
      }
    }
  }
}
