import type { Clock } from "../core/clock.ts";
import { type Deferred, defer } from "../core/deferred.ts";
import { messageOf, PlayhallError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import type {
  Arrival,
  CatalogApi,
  FleetLink,
  GameListing,
  SeatOffer,
  SeatRef,
  ServerSpec,
} from "../protocol/fleet-api.ts";
import { type ServerLife, SoleServer } from "./sole-server.ts";
import type { WorkerControl } from "./worker/worker.ts";
import { type OnLost, WorkerPool } from "./worker-pool.ts";

export interface FleetOptions {
  /** Whether to keep exactly one server running, as `serve` does. */
  readonly isSole: boolean;
  readonly workers: number;
  readonly maxServers: number;
  readonly publicAddress: string | undefined;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
}

/** One version of the games, and the way to start workers that run it. */
export interface Build<W> {
  readonly games: readonly GameListing[];
  spawn(catalog: CatalogApi, onLost: OnLost<W>): Promise<W>;
  /** Called at the moment from which new servers run this build. */
  onSwitch?(): void;
}

interface Entry<W extends WorkerControl> {
  readonly pool: WorkerPool<W>;
  readonly started: Promise<void>;
  readonly closing: Deferred<void>;
  readonly closed: Deferred<void>;
  worker?: W;
}

const connectPath = "connect/";

/** Runs servers on one machine's workers, and knows which worker has which. */
export class Fleet<W extends WorkerControl> implements FleetLink {
  readonly soleServer: (() => Promise<ServerSpec>) | undefined;
  readonly #options: FleetOptions;
  readonly #servers = new Map<string, Entry<W>>();
  #games: readonly GameListing[] = [];
  #pool: WorkerPool<W> | undefined;

  constructor(options: FleetOptions) {
    this.#options = options;
    const sole = options.isSole ? new SoleServer(this, options) : undefined;
    this.soleServer = sole && (() => sole.current());
  }

  get games(): readonly GameListing[] {
    return this.#games;
  }

  /** Switches to `build` once its workers are up, and then stops the old ones. If they fail, nothing changes. */
  async deploy(catalog: CatalogApi, build: Build<W>): Promise<void> {
    const { clock, log, workers } = this.#options;
    const reports = this.#overhear(catalog);
    const pool = new WorkerPool<W>({
      clock,
      log,
      spawn: (onLost) => build.spawn(reports, onLost),
      onLost: (worker) => this.#closeServersOf(worker, reports),
    });
    await pool.open(workers);
    const former = this.#pool;
    this.#pool = pool;
    this.#games = build.games;
    build.onSwitch?.();
    await former?.stop();
  }

  async stop(): Promise<void> {
    const pool = this.#pool;
    this.#pool = undefined;
    await pool?.stop();
  }

  addressOf(serverId: string): string {
    const { publicAddress } = this.#options;
    return `${publicAddress ? `${publicAddress}/` : ""}${connectPath}${serverId}`;
  }

  /** Where a connection to the path of an `addressOf` belongs. */
  route(path: string): { serverId: string; worker: W } | undefined {
    const serverId = path.startsWith(`/${connectPath}`) ? path.slice(connectPath.length + 1) : "";
    const worker = this.#servers.get(serverId)?.worker;
    return worker && { serverId, worker };
  }

  /** @throws `fleet-full`, or `server-closed` once the fleet is stopping. */
  launch(spec: ServerSpec): ServerLife {
    const { started, closing, closed } = this.#servers.get(spec.id) ?? this.#add(spec);
    return { started, closing: closing.promise, closed: closed.promise };
  }

  async start(spec: ServerSpec): Promise<void> {
    await this.launch(spec).started;
  }

  async expect(serverId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void> {
    const worker = this.#servers.get(serverId)?.worker;
    if (!worker) throw new PlayhallError("server-closed", "The server closed");
    await worker.expect(serverId, offers, arrival);
  }

  async holds(serverId: string, seat: SeatRef): Promise<boolean> {
    return (await this.#servers.get(serverId)?.worker?.holds(serverId, seat)) ?? false;
  }

  async evict(serverId: string, seats: readonly SeatRef[], placeId?: string): Promise<void> {
    await this.#servers.get(serverId)?.worker?.evict(serverId, seats, placeId);
  }

  #add(spec: ServerSpec): Entry<W> {
    const { maxServers } = this.#options;
    const pool = this.#pool;
    if (!pool) throw new PlayhallError("server-closed", "The fleet is stopping");
    if (this.#servers.size >= maxServers) {
      throw new PlayhallError("fleet-full", `The fleet is at its limit of ${maxServers} servers`);
    }
    const started = pool.take().then(
      (worker) => {
        entry.worker = worker;
        return worker.start(spec);
      },
      (error) => {
        this.#forget(spec.id);
        throw error;
      },
    );
    const entry: Entry<W> = { pool, started, closing: defer(), closed: defer() };
    this.#servers.set(spec.id, entry);
    return entry;
  }

  #forget(serverId: string): void {
    const entry = this.#servers.get(serverId);
    this.#servers.delete(serverId);
    if (entry?.worker) entry.pool.release(entry.worker);
    entry?.closing.resolve();
    entry?.closed.resolve();
  }

  /** The catalog as workers reach it: the fleet notes what they report on the way. */
  #overhear(catalog: CatalogApi): CatalogApi {
    return {
      ...catalog,
      serverClosing: (serverId) => {
        this.#servers.get(serverId)?.closing.resolve();
        return catalog.serverClosing(serverId);
      },
      serverClosed: (serverId) => {
        this.#forget(serverId);
        return catalog.serverClosed(serverId);
      },
    };
  }

  #closeServersOf(lost: W, reports: CatalogApi): void {
    for (const [serverId, { worker }] of this.#servers) {
      if (worker !== lost) continue;
      reports.serverClosed(serverId).catch((error) => {
        this.#options.log.warn(
          { server: serverId, error: messageOf(error) },
          "A report to the catalog failed",
        );
      });
    }
  }
}
