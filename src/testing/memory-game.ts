import type { ConnectOptions } from "../client/api.ts";
import { connectOn } from "../client/connect.ts";
import { PlayhallError } from "../core/errors.ts";
import { type Log, stackOf } from "../core/log.ts";
import { type Random, seededRandom } from "../core/random.ts";
import { fleetTable } from "../fleet/settings/fleet-table.ts";
import type { Contract } from "../protocol/contract.ts";
import type { Server } from "../server/api.ts";
import type { TestClient, TestGame, TestOptions } from "./api.ts";
import { launchMemoryFleet, type MemoryFleet } from "./memory-fleet.ts";
import { type LogLine, memoryLog } from "./memory-log.ts";
import { MemoryNetwork } from "./memory-network.ts";
import { type GameSource, openSource } from "./sources.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** No request leaves the process, and a name under `.test` could never be looked up if one did. */
export const memoryUrl = "http://playhall.test/";

interface Parts {
  readonly clock: VirtualClock;
  readonly random: Random;
  readonly log: Log;
  readonly logs: readonly LogLine[];
  readonly fleet: MemoryFleet;
}

export class MemoryGame implements TestGame {
  readonly clock: VirtualClock;
  readonly fleet: MemoryFleet;
  readonly logs: readonly LogLine[];
  readonly #random: Random;
  readonly #log: Log;
  readonly #clients: TestClient[] = [];

  static async start(
    source: GameSource | readonly GameSource[],
    options: TestOptions = {},
  ): Promise<MemoryGame> {
    const { mode = "fleet", seed = 1, quiet = false } = options;
    const { maxServers = Number(fleetTable.maxServers.default) } = options;
    const { emptyTimeout = Number(fleetTable.emptyTimeout.default) } = options;
    const isSole = mode === "serve";
    const games = await Promise.all([source].flat().map((each) => openSource(each, isSole)));
    const clock = new VirtualClock();
    const random = seededRandom(seed);
    const logs: LogLine[] = [];
    const log = memoryLog((line) => {
      logs.push(line);
      if (line.level === "error" && !quiet) console.error(`${line.message}\n${line.stack ?? ""}`);
    });
    const fleet = await launchMemoryFleet({ games, isSole, maxServers, emptyTimeout, clock, random, log });
    await clock.advance(0);
    return new MemoryGame({ clock, random, log, logs, fleet });
  }

  private constructor({ clock, random, log, logs, fleet }: Parts) {
    this.clock = clock;
    this.fleet = fleet;
    this.logs = logs;
    this.#random = random;
    this.#log = log;
  }

  get now(): number {
    return this.clock.now();
  }

  get errors(): LogLine[] {
    return this.logs.filter((line) => line.level === "error");
  }

  async connect(options: ConnectOptions = {}): Promise<TestClient> {
    const network = new MemoryNetwork(this.fleet);
    const report = (error: unknown): void =>
      this.#log.error({ stack: stackOf(error) }, "A client reported an error");
    const platform = {
      clock: this.clock,
      random: this.#random,
      dial: network.dial,
      fetch: network.fetch,
      report,
    };
    const client = Object.assign(await connectOn(platform, memoryUrl, options), { network });
    this.#clients.push(client);
    return client;
  }

  servers<C extends Contract = Contract>(placeId?: string): Server<C>[] {
    const servers = [...this.fleet.servers.values()] as unknown as Server<C>[];
    return servers.filter((server) => placeId === undefined || server.placeId === placeId);
  }

  async advance(seconds: number): Promise<void> {
    await this.clock.advance(seconds);
  }

  until<T>(goal: PromiseLike<T>, seconds?: number): Promise<T>;
  until<T>(goal: () => T, seconds?: number): Promise<NonNullable<T>>;
  async until(goal: PromiseLike<unknown> | (() => unknown), seconds = 600): Promise<unknown> {
    let outcome: unknown;
    if (typeof goal !== "function") {
      const settled = (): void => {
        outcome = goal;
      };
      goal.then(settled, settled);
    }
    const isReached = (): boolean => {
      if (typeof goal === "function") outcome = goal();
      return Boolean(outcome);
    };
    if (await this.clock.advance(seconds, isReached)) return outcome;
    const wanted = typeof goal === "function" ? String(goal) : "the promise";
    throw new PlayhallError("timed-out", `Still waiting for ${wanted} after ${seconds} s of game time`);
  }

  async stop(): Promise<void> {
    await this.until(this.fleet.stop());
  }

  async close(): Promise<void> {
    await this.stop();
    await this.until(Promise.all(this.#clients.map((client) => client.close())));
    await this.fleet.db.destroy();
  }
}
