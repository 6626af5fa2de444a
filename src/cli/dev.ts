import { messageOf } from "../core/errors.ts";
import { type Loaded, loadGame, watchSources } from "../fleet/games/index.ts";
import { type Flags, type Running, runFleet, runnableGames } from "./run.ts";

export async function dev(dirs: readonly string[], flags: Flags): Promise<void> {
  const load = () => Promise.all(dirs.map((dir) => loadGame(dir)));
  const loaded = await load();
  await runFleet(loaded, { flags }, (running) => reloadOnSave(loaded, load, running));
}

async function reloadOnSave(
  loaded: readonly Loaded[],
  load: () => Promise<Loaded[]>,
  { fleet, settings, log, stopRequested }: Running,
): Promise<void> {
  let reloading = Promise.resolve();
  let isQueued = false;

  const reload = async (): Promise<void> => {
    isQueued = false;
    try {
      const next = await load();
      watcher.update(next);
      await fleet.deploy(runnableGames(next, log));
      log.info({}, "Reloaded");
    } catch (error) {
      console.error(messageOf(error));
      log.warn({}, "Not reloaded: the last build that worked is still running");
    }
  };
  const watcher = watchSources(loaded, {
    ignore: [settings.data],
    onError: (error) => log.warn({ error: messageOf(error) }, "A folder cannot be watched"),
    onChange() {
      // However many saves come during a reload, one more reload covers them.
      if (isQueued) return;
      isQueued = true;
      reloading = reloading.then(reload);
    },
  });

  await stopRequested;
  watcher.close();
  await reloading;
}
