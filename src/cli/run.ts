import { systemClock } from "../core/clock.ts";
import { defer } from "../core/deferred.ts";
import { PlayhallError } from "../core/errors.ts";
import { KeyedLock } from "../core/keyed-lock.ts";
import type { Log } from "../core/log.ts";
import { type BuiltGame, formatProblem, type Loaded, loadGame, loadPlace } from "../fleet/games/index.ts";
import { openLog } from "../fleet/log.ts";
import { openControlPort } from "../fleet/process/control-port.ts";
import { launchFleet } from "../fleet/process/launch.ts";
import type { DeployReport } from "../fleet/rollout.ts";
import type { FleetSettings } from "../fleet/settings/index.ts";
import { type Flags, settingsOf } from "./flags.ts";

export interface Running {
  readonly settings: FleetSettings;
  readonly log: Log;
  /** Resolves on SIGINT or SIGTERM. */
  readonly stopRequested: Promise<void>;
  /** What was last read from disk, whether or not it could be run. */
  loaded: readonly Loaded[];
  /** Reads the games again, from other folders if any are given, and deploys them. */
  deploy(folders?: readonly string[]): Promise<DeployReport>;
}

/** What `serve`, `fleet` and `dev` share: start, say so, run `meanwhile`, and stop cleanly on a signal. */
export async function runFleet(
  command: "serve" | "fleet" | "dev",
  firstFolders: readonly string[],
  flags: Flags,
  meanwhile: (running: Running) => Promise<void> = (running) => running.stopRequested,
): Promise<void> {
  const stopRequested = stopSignal();
  const isSole = command === "serve";
  const load = (folders: readonly string[]) =>
    Promise.all(folders.map((folder) => (isSole ? loadPlace(folder) : loadGame(folder))));
  const settings = await settingsOf(flags);
  const log = await openLog(settings.logLevel);
  const loaded = await load(firstFolders);
  const games = runnableGames(loaded, log);
  const fleet = await launchFleet({ games, settings, isSole, restartsOthers: command === "dev", log });

  let currentFolders = firstFolders;
  const deploying = new KeyedLock();
  const deploy = (given: readonly string[] = []): Promise<DeployReport> =>
    deploying.run(["deploy"], async () => {
      if (isSole && given.length > 1)
        throw new PlayhallError("invalid-argument", "playhall serve runs one place");
      const folders = given.length > 0 ? given : currentFolders;
      running.loaded = await load(folders);
      const report = await fleet.deploy(runnableGames(running.loaded, log));
      currentFolders = folders;
      for (const { saveId: save, placeId: place, reason } of report.stayed) {
        log.warn({ save, place, reason }, "A server stays on the old build");
      }
      log.info({ moved: report.moved, stayed: report.stayed.length, others: report.others }, "Deployed");
      return report;
    });
  const running: Running = { settings, log, stopRequested, loaded, deploy };

  try {
    const closeControl = await openControlPort(settings.data, {
      deploy,
      retrySave: fleet.retrySave,
      deleteSave: fleet.deleteSave,
    });
    const finished = meanwhile(running);
    console.log(`Playhall is ready at ${fleet.url}`);
    await finished.finally(closeControl);
    log.info({}, "Stopping once every server has closed or been saved; signal again to stop at once");
  } finally {
    await fleet.stop();
  }
}

/** Warns of missing places. @throws `invalid-game`, listing every other problem. */
function runnableGames(loaded: readonly Loaded[], log: Log): BuiltGame[] {
  const problems = loaded.flatMap((each) => each.problems);
  if (loaded.some(({ game }) => !game)) {
    throw new PlayhallError("invalid-game", [...new Set(problems.map(formatProblem))].join("\n"));
  }
  for (const { file, message, fix } of problems) log.warn({ file, fix }, message);

  const games = new Map<string, BuiltGame>();
  for (const game of loaded.flatMap((each) => each.game ?? [])) {
    const { id } = game.settings;
    const twin = games.get(id);
    // The same folder twice is fine: `playhall fleet my-game/*` names one game by each of its places.
    if (twin && twin.folder !== game.folder) {
      throw new PlayhallError(
        "invalid-game",
        `${twin.folder} and ${game.folder} both hold a game "${id}". Give one of them another id under [game].`,
      );
    }
    games.set(id, game);
  }
  return [...games.values()];
}

// A repeat that comes at once is the same request: npm passes on a Ctrl+C that the terminal has delivered.
const echoSeconds = 1;

function stopSignal(): Promise<void> {
  const signalled = defer();
  let firstAt: number | undefined;
  const onSignal = (): void => {
    firstAt ??= systemClock.now();
    if (systemClock.now() - firstAt > echoSeconds) process.exit(1);
    signalled.resolve();
  };
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, onSignal);
  return signalled.promise;
}
