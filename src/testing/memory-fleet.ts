import { openCatalog } from "../catalog/catalog.ts";
import type { Database } from "../catalog/database/schema.ts";
import { type Clock, sleep } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import type { Build } from "../fleet/deployment.ts";
import { Fleet } from "../fleet/fleet.ts";
import type { DeployReport } from "../fleet/rollout.ts";
import { Worker } from "../fleet/worker/worker.ts";
import type { CatalogApi } from "../protocol/fleet-api.ts";
import type { Server } from "../server/api.ts";
import type { RunnablePlace } from "../server/context.ts";
import { assertPlaceDefinition } from "../server/define-place.ts";
import type { TestDisk } from "./api.ts";
import type { Endpoint } from "./memory-network.ts";
import { MortalProcess } from "./mortal-process.ts";
import type { OpenedGame } from "./sources.ts";

export interface MemoryFleetOptions {
  readonly db: Database;
  readonly disk: TestDisk;
  readonly isSole: boolean;
  readonly maxServers: number;
  readonly emptyTimeout: number;
  readonly resumeTimeout: number;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
}

export interface MemoryFleet extends Endpoint {
  /** What each running server's script got, by `saveId`. */
  readonly servers: ReadonlyMap<string, Server>;
  /** Resolves once every save has been restored or quarantined. */
  readonly restored: Promise<unknown>;
  deploy(games: readonly OpenedGame[]): Promise<DeployReport>;
  stop(): Promise<void>;
  kill(): void;
}

/** The real catalog, fleet and workers, with no processes or sockets. */
export async function launchMemoryFleet(
  games: readonly OpenedGame[],
  options: MemoryFleetOptions,
): Promise<MemoryFleet> {
  const { db, disk, isSole, emptyTimeout, resumeTimeout, random, log } = options;
  const life = new MortalProcess(options.clock);
  const { clock } = life;
  const fleet = new Fleet<Worker>({
    ...options,
    clock,
    workers: 2,
    trialSeconds: 0,
    publicAddress: undefined,
  });
  const catalog = await openCatalog({ db, fleet, clock, random, log });
  const servers = new Map<string, Server>();
  const rules = isSole ? undefined : { emptyTimeout, ticketKey: catalog.ticketKey };

  const buildOf = (opened: readonly OpenedGame[]): Build<Worker> => {
    const places = opened.flatMap((game) => game.places).map((place) => watchSetup(place, servers));
    const shared = { places, fleet: rules, resumeTimeout, clock, random, log };
    return {
      games: opened.map((game) => game.listing),
      spawn: async (api) => new Worker({ ...shared, catalog: api, runAs: (_serverId, work) => work() }),
    };
  };
  const writeCheckpoints: CatalogApi["writeCheckpoints"] = async (writes) => {
    if (disk.latency > 0) await sleep(clock, disk.latency);
    if (disk.isFailing) throw new Error("The disk is failing");
    const refused = await catalog.api.writeCheckpoints(writes);
    if (disk.latency > 0) await sleep(clock, disk.latency);
    return refused;
  };
  const link = {
    api: life.guard({ ...catalog.api, writeCheckpoints }),
    recovery: life.guard(catalog.recovery),
  };
  const { restored } = await fleet.open(link, buildOf(games));
  // A setup that waits would wait here for a clock that nobody is moving yet.
  fleet.soleServer?.().catch(() => {});

  return {
    restored,
    get servers() {
      for (const saveId of servers.keys())
        if (!life.isAlive || !fleet.isRunning(saveId)) servers.delete(saveId);
      return servers;
    },
    fetch: (request) => life.whileAlive(() => catalog.http.fetch(request)),
    accept(path, link) {
      const copy = life.isAlive ? fleet.route(path) : undefined;
      copy?.worker.accept(copy.id, life.own(link));
      return copy !== undefined;
    },
    deploy: (next) => fleet.deploy(buildOf(next), { restartsOthers: false }),
    async stop() {
      if (life.isAlive) await fleet.stop();
      life.kill(true);
    },
    kill: () => life.kill(false),
  };
}

function watchSetup(place: RunnablePlace, servers: Map<string, Server>): RunnablePlace {
  return {
    ...place,
    evaluate(globals) {
      const definition = place.evaluate(globals);
      assertPlaceDefinition(definition);
      const setup = (server: Server): unknown => {
        servers.set(server.saveId, server);
        return definition.setup?.(server);
      };
      return { ...definition, setup };
    },
  };
}
