import type { Clock } from "../core/clock.ts";
import { hasCode, messageOf, PlayhallError } from "../core/errors.ts";
import { KeyedLock } from "../core/keyed-lock.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import type {
  Arrival,
  CatalogApi,
  FleetLink,
  GameListing,
  Location,
  RecoveryApi,
  SeatOffer,
  SeatRef,
  ServerSpec,
} from "../protocol/fleet-api.ts";
import { type Build, Deployment } from "./deployment.ts";
import { type Copy, HostedServer, type Hosting } from "./hosted-server.ts";
import { type DeployReport, rollOut } from "./rollout.ts";
import { SoleServer } from "./sole-server.ts";
import type { WorkerControl } from "./worker/worker.ts";
import { type Loss, WorkerPool } from "./worker-pool.ts";

export interface FleetOptions {
  /** Whether to keep exactly one server running, as `serve` does. */
  readonly isSole: boolean;
  readonly workers: number;
  readonly maxServers: number;
  /** For how long a deploy watches its first match on the new build. */
  readonly trialSeconds: number;
  readonly publicAddress: string | undefined;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
}

export interface CatalogLink {
  readonly api: CatalogApi;
  readonly recovery: RecoveryApi;
}

const connectPath = "connect/";

/** Runs servers on one machine's workers, and knows which worker has which. */
export class Fleet<W extends WorkerControl> implements FleetLink {
  readonly soleServer: (() => Promise<ServerSpec>) | undefined;
  readonly #options: FleetOptions;
  readonly #servers = new Map<string, HostedServer<W>>();
  readonly #byCopyId = new Map<string, HostedServer<W>>();
  readonly #deployments = new Set<Deployment<W>>();
  readonly #deploying = new KeyedLock();
  readonly #sole: SoleServer | undefined;
  #catalog!: CatalogLink;
  #latest: Deployment<W> | undefined;
  #isStopping = false;

  constructor(options: FleetOptions) {
    const sole = options.isSole
      ? new SoleServer((spec, maxPlayers) => this.#startSole(spec, maxPlayers), this, options)
      : undefined;
    this.#options = options;
    this.#sole = sole;
    this.soleServer = sole && (() => sole.current());
  }

  get games(): readonly GameListing[] {
    return this.#latest?.build.games ?? [];
  }

  /** Starts the workers, and begins to restore every save. `restored` resolves when each runs or is quarantined. */
  async open(catalog: CatalogLink, build: Build<W>): Promise<{ restored: Promise<unknown> }> {
    this.#catalog = catalog;
    await this.#switchTo(build);
    const resumptions = [];
    for (const spec of await catalog.recovery.listResumable()) resumptions.push(this.resume(spec));
    return { restored: Promise.allSettled(resumptions) };
  }

  /** Starts workers on `build` and moves durable servers over. If those workers fail, nothing changes. */
  deploy(build: Build<W>, { restartsOthers }: { restartsOthers: boolean }): Promise<DeployReport> {
    return this.#deploying.run(["deploy"], async () => {
      const target = await this.#switchTo(build);
      const servers = [...this.#servers.values()];
      await this.#catalog.recovery.drain(
        servers.filter((server) => !server.isDurable).map(({ spec }) => spec.saveId),
      );
      const report = await rollOut({ ...this.#options, servers, target, restartsOthers });
      this.#requireLatest();
      await this.#catalog.recovery.drain(report.stayed.map(({ saveId }) => saveId));
      return report;
    });
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await Promise.all(Array.from(this.#deployments, ({ pool }) => pool.stop()));
  }

  isRunning(saveId: string): boolean {
    return this.#servers.has(saveId);
  }

  /** Restores a save. Rejects with `server-closed` if it is quarantined instead. */
  async resume(spec: ServerSpec): Promise<void> {
    const isOwnPlace = this.#requireLatest().placeOf(spec) !== undefined;
    if (this.#sole && isOwnPlace && !this.#sole.isVacant) {
      await this.#catalog.recovery.quarantine(spec.saveId, "playhall serve runs one server, and has another");
      throw closed();
    }
    const server = this.#add(spec);
    server.resume("least");
    if (isOwnPlace) this.#sole?.adopt(server);
    await server.ready;
  }

  async start(spec: ServerSpec): Promise<void> {
    await (this.#servers.get(spec.saveId) ?? this.#launch(spec)).ready;
  }

  async locate(saveId: string): Promise<Location> {
    const { publicAddress } = this.#options;
    const spec = this.#servers.get(saveId)?.spec;
    return this.#reach(saveId, async ({ id, deployment }) => ({
      id,
      address: `${publicAddress ? `${publicAddress}/` : ""}${connectPath}${id}`,
      build: (spec && deployment.placeOf(spec)?.build) ?? "",
    }));
  }

  /** Where a connection to the path of a server's address belongs. */
  route(path: string): Copy<W> | undefined {
    return path.startsWith(`/${connectPath}`)
      ? this.#byCopyId.get(path.slice(connectPath.length + 1))?.copy
      : undefined;
  }

  expect(saveId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void> {
    return this.#reach(saveId, ({ worker, id }) => worker.expect(id, offers, arrival));
  }

  holds(saveId: string, seat: SeatRef): Promise<boolean> {
    return unlessClosed(
      this.#reach(saveId, ({ worker, id }) => worker.holds(id, seat)),
      false,
    );
  }

  async evict(saveId: string, seats: readonly SeatRef[], placeId?: string): Promise<string[]> {
    const server = this.#servers.get(saveId);
    if (!server) return [];
    const eviction = server.reach(({ worker, id }) => worker.evict(id, seats, placeId));
    if (!server.isBetweenCopies) return unlessClosed(eviction, []);
    // The move may itself be waiting for the handler whose teleport this is.
    eviction.catch(() => {});
    return [];
  }

  giveUp(saveId: string, playerId: string, clientKey: string): Promise<void> {
    return unlessClosed(
      this.#reach(saveId, ({ worker, id }) => worker.giveUp(id, playerId, clientKey)),
      undefined,
    );
  }

  async #reach<T>(saveId: string, call: (copy: Copy<W>) => Promise<T>): Promise<T> {
    // A durable server's players must hear that the fleet is away, and not that their server has closed.
    this.#requireLatest();
    const server = this.#servers.get(saveId);
    if (!server) throw closed();
    return server.reach(call);
  }

  readonly #requireLatest = (): Deployment<W> => {
    if (this.#isStopping || !this.#latest) throw new PlayhallError("unreachable", "The fleet is stopping");
    return this.#latest;
  };

  async #switchTo(build: Build<W>): Promise<Deployment<W>> {
    const { clock, log, workers } = this.#options;
    if (this.#latest) this.#requireLatest();
    const reports = this.#overhear(this.#catalog.api);
    const pool = new WorkerPool<W>({
      clock,
      log,
      spawn: (onLost) => build.spawn(reports, onLost),
      onLost: this.#recover,
    });
    const deployment = new Deployment(build, pool, () => this.#deployments.delete(deployment));
    this.#deployments.add(deployment);
    await pool.open(workers).catch((error) => {
      this.#deployments.delete(deployment);
      throw error;
    });
    const former = this.#latest;
    this.#latest = deployment;
    build.onSwitch?.();
    former?.markReplaced();
    return deployment;
  }

  #launch(spec: ServerSpec): HostedServer<W> {
    const { maxServers } = this.#options;
    this.#requireLatest();
    if (this.#servers.size >= maxServers)
      throw new PlayhallError("fleet-full", `The fleet is at its limit of ${maxServers} servers`);
    const server = this.#add(spec);
    server.start();
    return server;
  }

  async #startSole(spec: ServerSpec, maxPlayers: number): Promise<HostedServer<W>> {
    const { recovery } = this.#catalog;
    this.#requireLatest();
    await recovery.addServer(spec, maxPlayers);
    const server = this.#add(spec);
    server.start();
    server.ready.catch(() => recovery.forget(spec.saveId)).catch(() => {});
    return server;
  }

  #add(spec: ServerSpec): HostedServer<W> {
    const hosting: Hosting<W> = {
      ...this.#options,
      recovery: this.#catalog.recovery,
      byCopyId: this.#byCopyId,
      latest: this.#requireLatest,
      onGone: () => this.#servers.delete(spec.saveId),
    };
    const server = new HostedServer(spec, hosting);
    this.#servers.set(spec.saveId, server);
    return server;
  }

  /** The catalog as workers reach it: the fleet notes what they report on the way. */
  #overhear(catalog: CatalogApi): CatalogApi {
    return {
      ...catalog,
      serverClosing: (serverId) => {
        const server = this.#byCopyId.get(serverId);
        if (server) server.isClosing = true;
        server?.closing.resolve();
        return catalog.serverClosing(serverId);
      },
      serverClosed: (serverId, quarantineReason) => {
        const server = this.#byCopyId.get(serverId);
        // One that is still starting ends once its start has been answered, so that a failure keeps its reason.
        if (server?.isBetweenCopies)
          server.ready.then(
            () => server.end(),
            () => {},
          );
        else server?.end();
        return catalog.serverClosed(serverId, quarantineReason);
      },
    };
  }

  readonly #recover = (worker: W, loss: Loss): void => {
    const { rescued = [] } = loss;
    const servers = [...this.#byCopyId.values()].filter((server) => server.copy?.worker === worker);
    const writing = rescued.length > 0 ? this.#catalog.api.writeCheckpoints(rescued) : Promise.resolve();
    const saved = writing.catch((error) => {
      this.#options.log.warn(
        { error: messageOf(error) },
        "A lost worker's last checkpoints could not be written",
      );
    });
    for (const server of servers) server.workerLost(loss, servers.length === 1, saved);
  };
}

function closed(): PlayhallError {
  return new PlayhallError("server-closed", "The server closed");
}

function unlessClosed<T>(result: Promise<T>, otherwise: T): Promise<T> {
  return result.catch((error) => (hasCode(error, "server-closed") ? otherwise : Promise.reject(error)));
}
