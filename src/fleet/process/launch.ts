import { Hono } from "hono";
import { openCatalog } from "../../catalog/catalog.ts";
import { openDataFolder } from "../../catalog/database/data-folder.ts";
import { Archive } from "../../catalog/saves/archive.ts";
import { systemClock as clock, withDeadline } from "../../core/clock.ts";
import { PlayhallError } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import type { Log } from "../../core/log.ts";
import { secureRandom as random } from "../../core/random.ts";
import type { Build } from "../deployment.ts";
import { Fleet } from "../fleet.ts";
import type { BuiltGame } from "../games/types.ts";
import { listingOf } from "../listing.ts";
import { createPages } from "../pages/index.ts";
import type { DeployReport } from "../rollout.ts";
import type { FleetSettings } from "../settings/index.ts";
import { packPlaces } from "../worker/places.ts";
import { openPublicPort } from "./public-port.ts";
import { WorkerProcess } from "./worker-process.ts";

export interface LaunchOptions {
  readonly games: readonly BuiltGame[];
  readonly settings: FleetSettings;
  /** Whether to run one server alone, as `serve` does. */
  readonly isSole: boolean;
  /** Whether a deploy closes servers that are not durable, as under `dev`. */
  readonly restartsOthers: boolean;
  readonly log: Log;
}

export interface LaunchedFleet {
  readonly url: string;
  /** If workers cannot start on these games, the old ones go on. */
  deploy(games: readonly BuiltGame[]): Promise<DeployReport>;
  /** Resolves to whether it is running: under `serve` it waits for the next start. Rejects with `unloadable`. */
  retrySave(saveId: string): Promise<boolean>;
  deleteSave(saveId: string): Promise<void>;
  stop(): Promise<void>;
}

/** Puts a fleet together from real parts: SQLite, worker processes and a TCP port. */
export async function launchFleet({
  games,
  settings,
  isSole,
  restartsOthers,
  log,
}: LaunchOptions): Promise<LaunchedFleet> {
  const data = await openDataFolder(settings.data);
  const archive = new Archive(data.db);
  const fleet = new Fleet<WorkerProcess>({
    ...settings,
    workers: isSole ? 1 : settings.workers,
    trialSeconds: 0.5,
    isSole,
    clock,
    random,
    log,
  });
  // The latest first.
  let builds: (readonly BuiltGame[])[] = [];
  let closePort = (): void => {};
  const stop = async (): Promise<void> => {
    // The catalog outlasts the servers, whose last saves and `onClose` handlers need it.
    await fleet.stop();
    closePort();
    await data.close();
  };

  try {
    const catalog = await openCatalog({ db: data.db, fleet, clock, random, log });
    const rules = isSole ? undefined : { emptyTimeout: settings.emptyTimeout, ticketKey: catalog.ticketKey };
    const buildOf = (built: readonly BuiltGame[]): Build<WorkerProcess> => {
      const setup = { places: built.flatMap(packPlaces), fleet: rules, settings };
      return {
        games: built.map(listingOf),
        spawn: (api, onLost) => WorkerProcess.spawn({ setup, catalog: api, clock, log, onLost }),
        onSwitch: () => builds.unshift(built),
        onRetire() {
          builds = builds.filter((other) => other !== built);
        },
      };
    };
    const pages = createPages(
      () => builds[0] ?? [],
      () => builds.slice(1).flat(),
    );
    const app = new Hono().route("/", catalog.http).route("/", pages);
    // A taken port must fail before any save is touched.
    const port = await openPublicPort(settings, app, fleet);
    closePort = port.close;
    const { restored } = await fleet.open(catalog, buildOf(games));
    port.open();
    await Promise.all([
      fleet.soleServer?.(),
      withDeadline(clock, limits.stragglerSeconds, restored, () => {}),
    ]);

    return {
      url: port.url,
      stop,
      deploy: (next) => fleet.deploy(buildOf(next), { restartsOthers }),
      async retrySave(saveId) {
        const spec = await archive.release(saveId);
        if (isSole) return false;
        await fleet.resume(spec).catch(async (error) => {
          const [save] = await archive.list(saveId);
          throw save?.reason === undefined
            ? error
            : new PlayhallError("unloadable", `It was quarantined again: ${save.reason}`);
        });
        return true;
      },
      async deleteSave(saveId) {
        if (fleet.isRunning(saveId)) {
          throw new PlayhallError(
            "invalid-argument",
            `The server of the save ${saveId} is running. Stop the fleet first.`,
          );
        }
        await archive.delete(saveId);
      },
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
