import { Hono } from "hono";
import { openCatalog } from "../../catalog/catalog.ts";
import { openDataFolder } from "../../catalog/database/data-folder.ts";
import { systemClock as clock } from "../../core/clock.ts";
import type { Log } from "../../core/log.ts";
import { secureRandom as random } from "../../core/random.ts";
import { Fleet } from "../fleet.ts";
import type { BuiltGame } from "../games/types.ts";
import { listingOf } from "../listing.ts";
import { createPages } from "../pages/index.ts";
import type { FleetSettings } from "../settings/index.ts";
import { packPlaces } from "../worker/places.ts";
import { openPublicPort } from "./public-port.ts";
import { WorkerProcess } from "./worker-process.ts";

export interface LaunchOptions {
  readonly games: readonly BuiltGame[];
  readonly settings: FleetSettings;
  /** Whether to run one server alone, as `serve` does. */
  readonly isSole: boolean;
  readonly log: Log;
}

export interface LaunchedFleet {
  readonly url: string;
  /** Restarts every server on these games. If their workers cannot start, the old games go on. */
  deploy(games: readonly BuiltGame[]): Promise<void>;
  stop(): Promise<void>;
}

/** Puts a fleet together from real parts: SQLite, worker processes and a TCP port. */
export async function launchFleet({ games, settings, isSole, log }: LaunchOptions): Promise<LaunchedFleet> {
  const data = await openDataFolder(settings.data);
  const workers = isSole ? 1 : settings.workers;
  const fleet = new Fleet<WorkerProcess>({ ...settings, workers, isSole, clock, random, log });
  let gamesOnShow = games;
  try {
    const catalog = await openCatalog({ db: data.db, fleet, clock, random, log });
    const rules = isSole ? undefined : { emptyTimeout: settings.emptyTimeout, ticketKey: catalog.ticketKey };
    const deploy = (next: readonly BuiltGame[]): Promise<void> => {
      const setup = { places: next.flatMap(packPlaces), fleet: rules, logLevel: settings.logLevel };
      return fleet.deploy(catalog.api, {
        games: next.map(listingOf),
        spawn: (api, onLost) => WorkerProcess.spawn({ setup, catalog: api, clock, log, onLost }),
        onSwitch() {
          gamesOnShow = next;
        },
      });
    };
    await deploy(games);
    await fleet.soleServer?.();

    const app = new Hono().route("/", catalog.http).route(
      "/",
      createPages(() => gamesOnShow),
    );
    const port = await openPublicPort(settings, app, fleet);
    return {
      url: port.url,
      deploy,
      async stop() {
        // The catalog outlasts the servers, whose `onClose` handlers may still need it.
        await fleet.stop();
        port.close();
        await data.close();
      },
    };
  } catch (error) {
    await fleet.stop();
    await data.close();
    throw error;
  }
}
