import type { Database } from "../catalog/database/schema.ts";
import { openSqlite } from "../catalog/database/sqlite.ts";
import { Archive, type SaveSummary } from "../catalog/saves/archive.ts";
import type { ConnectOptions } from "../client/api.ts";
import { connectOn } from "../client/connect.ts";
import { PlayhallError } from "../core/errors.ts";
import { type Log, stackOf } from "../core/log.ts";
import { type Random, seededRandom } from "../core/random.ts";
import type { DeployReport } from "../fleet/rollout.ts";
import { fleetTable } from "../fleet/settings/fleet-table.ts";
import type { Contract } from "../protocol/contract.ts";
import type { Server } from "../server/api.ts";
import type { RestartOptions, TestClient, TestDisk, TestGame, TestOptions } from "./api.ts";
import { launchMemoryFleet, type MemoryFleet } from "./memory-fleet.ts";
import { type LogLine, memoryLog } from "./memory-log.ts";
import { MemoryNetwork } from "./memory-network.ts";
import { type GameSource, type OpenedGame, openSource } from "./sources.ts";
import { VirtualClock } from "./virtual-clock.ts";

/** No request leaves the process, and a name under `.test` could never be looked up if one did. */
export const memoryUrl = "http://playhall.test/";

type Sources = GameSource | readonly GameSource[];

export class MemoryGame implements TestGame {
  readonly clock: VirtualClock = new VirtualClock();
  readonly logs: LogLine[] = [];
  readonly disk: TestDisk = { isFailing: false, latency: 0 };
  readonly db: Database;
  fleet!: MemoryFleet;
  readonly #options: TestOptions;
  readonly #random: Random;
  readonly #log: Log;
  readonly #clients: TestClient[] = [];
  #games: readonly OpenedGame[] = [];

  static async start(
    source: Sources,
    options: TestOptions = {},
    databaseFile = ":memory:",
  ): Promise<MemoryGame> {
    const game = new MemoryGame(await openSqlite(databaseFile), options);
    await game.#open(source);
    await game.#launch();
    await game.advance(0);
    return game;
  }

  private constructor(db: Database, options: TestOptions) {
    this.db = db;
    this.#options = options;
    this.#random = seededRandom(options.seed ?? 1);
    this.#log = memoryLog((line) => {
      this.logs.push(line);
      if (line.level === "error" && !options.quiet)
        console.error(line.message, line.stack ?? line.reason ?? line.error ?? "");
    });
  }

  get now(): number {
    return this.clock.now();
  }

  get errors(): LogLine[] {
    return this.logs.filter((line) => line.level === "error");
  }

  async connect(options: ConnectOptions = {}): Promise<TestClient> {
    const network = new MemoryNetwork({
      fetch: (request) => this.fleet.fetch(request),
      accept: (path, link) => this.fleet.accept(path, link),
    });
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

  saves(): Promise<SaveSummary[]> {
    return new Archive(this.db).list();
  }

  crash(options: RestartOptions = {}): Promise<void> {
    return this.#startAgain(() => this.fleet.kill(), options);
  }

  restart(options: RestartOptions = {}): Promise<void> {
    return this.#startAgain(() => this.stop(), options);
  }

  async deploy(source: Sources): Promise<DeployReport> {
    await this.#open(source);
    return this.until(this.fleet.deploy(this.#games));
  }

  async stop(): Promise<void> {
    await this.until(this.fleet.stop());
  }

  async close(): Promise<void> {
    await this.stop();
    await this.until(Promise.all(this.#clients.map((client) => client.close())));
    await this.db.destroy();
  }

  async #startAgain(stop: () => unknown, { downtime = 0, source }: RestartOptions): Promise<void> {
    if (source) await this.#open(source);
    await stop();
    await this.advance(downtime);
    await this.#launch();
    await this.until(this.fleet.restored);
  }

  async #open(source: Sources): Promise<void> {
    this.#games = await Promise.all(
      [source].flat().map((each) => openSource(each, this.#options.mode === "serve")),
    );
  }

  async #launch(): Promise<void> {
    const setting = (name: "maxServers" | "emptyTimeout" | "resumeTimeout"): number =>
      this.#options[name] ?? Number(fleetTable[name].default);
    this.fleet = await launchMemoryFleet(this.#games, {
      db: this.db,
      disk: this.disk,
      isSole: this.#options.mode === "serve",
      maxServers: setting("maxServers"),
      emptyTimeout: setting("emptyTimeout"),
      resumeTimeout: setting("resumeTimeout"),
      clock: this.clock,
      random: this.#random,
      log: this.#log,
    });
  }
}
