import { openCatalog } from "../catalog/catalog.ts";
import type { Database } from "../catalog/database/schema.ts";
import { openSqlite } from "../catalog/database/sqlite.ts";
import type { Clock } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Random } from "../core/random.ts";
import { Fleet } from "../fleet/fleet.ts";
import { Worker } from "../fleet/worker/worker.ts";
import type { Server } from "../server/api.ts";
import type { RunnablePlace } from "../server/context.ts";
import { assertPlaceDefinition } from "../server/define-place.ts";
import type { Endpoint } from "./memory-network.ts";
import type { OpenedGame } from "./sources.ts";

export interface MemoryFleetOptions {
  readonly games: readonly OpenedGame[];
  readonly isSole: boolean;
  readonly maxServers: number;
  readonly emptyTimeout: number;
  readonly clock: Clock;
  readonly random: Random;
  readonly log: Log;
}

export interface MemoryFleet extends Endpoint {
  readonly db: Database;
  /** What each running server's script got, by server id. */
  readonly servers: ReadonlyMap<string, Server>;
  stop(): Promise<void>;
}

/** The real catalog, fleet and workers, with an in-memory database and no processes or sockets. */
export async function launchMemoryFleet(options: MemoryFleetOptions): Promise<MemoryFleet> {
  const { games, isSole, emptyTimeout, clock, random, log } = options;
  const db = await openSqlite(":memory:");
  const fleet = new Fleet<Worker>({ ...options, workers: 2, publicAddress: undefined });
  const catalog = await openCatalog({ db, fleet, clock, random, log });
  const servers = new Map<string, Server>();
  const places = games.flatMap((game) => game.places).map((place) => watchSetup(place, servers));
  const rules = isSole ? undefined : { emptyTimeout, ticketKey: catalog.ticketKey };
  const serverClosed = (serverId: string): Promise<void> => {
    servers.delete(serverId);
    return catalog.api.serverClosed(serverId);
  };

  await fleet.deploy(
    { ...catalog.api, serverClosed },
    {
      games: games.map((game) => game.listing),
      spawn: async (api) => new Worker({ places, fleet: rules, catalog: api, clock, log }),
    },
  );
  // A setup that waits would wait here for a clock that nobody is moving yet.
  fleet.soleServer?.().catch(() => {});

  return {
    db,
    servers,
    fetch: (request) => catalog.http.fetch(request),
    accept(path, link) {
      const route = fleet.route(path);
      route?.worker.accept(route.serverId, link);
      return route !== undefined;
    },
    stop: () => fleet.stop(),
  };
}

function watchSetup(place: RunnablePlace, servers: Map<string, Server>): RunnablePlace {
  return {
    ...place,
    evaluate(globals) {
      const definition = place.evaluate(globals);
      assertPlaceDefinition(definition);
      const setup = (server: Server): unknown => {
        servers.set(server.id, server);
        return definition.setup?.(server);
      };
      return { ...definition, setup };
    },
  };
}
