import { defer } from "../core/deferred.ts";
import { PlayhallError } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { type BuiltGame, formatProblem, type Loaded } from "../fleet/games/index.ts";
import { openLog } from "../fleet/log.ts";
import { type LaunchedFleet, launchFleet } from "../fleet/process/launch.ts";
import { type FleetSettings, resolveSettings } from "../fleet/settings/index.ts";

export type Flags = Readonly<Record<string, string | undefined>>;

export interface Running {
  readonly fleet: LaunchedFleet;
  readonly settings: FleetSettings;
  readonly log: Log;
  /** Resolves on SIGINT or SIGTERM. */
  readonly stopRequested: Promise<void>;
}

/** What `serve`, `fleet` and `dev` share: start, say so, run `meanwhile`, and stop cleanly on a signal. */
export async function runFleet(
  loaded: readonly Loaded[],
  { flags, isSole = false }: { flags: Flags; isSole?: boolean },
  meanwhile: (running: Running) => Promise<void> = (running) => running.stopRequested,
): Promise<void> {
  const stopRequested = stopSignal();
  const settings = await resolveSettings({ flags, env: process.env, cwd: process.cwd() });
  const log = await openLog(settings.logLevel);
  const fleet = await launchFleet({ games: runnableGames(loaded, log), settings, isSole, log });
  try {
    const running = meanwhile({ fleet, settings, log, stopRequested });
    console.log(`Playhall is ready at ${fleet.url}`);
    await running;
    log.info({}, "Stopping");
  } finally {
    await fleet.stop();
  }
}

/** Warns of missing places. @throws `invalid-game`, listing every other problem. */
export function runnableGames(loaded: readonly Loaded[], log: Log): BuiltGame[] {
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

// Repeats are ignored, because npm passes on a Ctrl+C that the terminal has already delivered.
function stopSignal(): Promise<void> {
  const signalled = defer();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => signalled.resolve());
  return signalled.promise;
}
