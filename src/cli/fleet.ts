import { loadGame } from "../fleet/games/index.ts";
import { type Flags, runFleet } from "./run.ts";

export async function fleet(dirs: readonly string[], flags: Flags): Promise<void> {
  await runFleet(await Promise.all(dirs.map((dir) => loadGame(dir))), { flags });
}
