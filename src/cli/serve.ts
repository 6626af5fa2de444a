import { loadPlace } from "../fleet/games/index.ts";
import { type Flags, runFleet } from "./run.ts";

export async function serve(dir: string, flags: Flags): Promise<void> {
  await runFleet([await loadPlace(dir)], { flags, isSole: true });
}
