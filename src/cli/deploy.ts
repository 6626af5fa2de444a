import path from "node:path";
import { isInUse } from "../catalog/database/data-folder.ts";
import { PlayhallError } from "../core/errors.ts";
import { controlOf } from "../fleet/process/control-port.ts";
import { type Flags, settingsOf } from "./flags.ts";

/** Resolves to whether every durable server moved. */
export async function deploy(folders: readonly string[], flags: Flags): Promise<boolean> {
  const { data } = await settingsOf(flags);
  if (!(await isInUse(data))) {
    throw new PlayhallError(
      "unreachable",
      `No fleet is running on the data folder ${data}. Name its folder with --data.`,
    );
  }
  const { moved, others, stayed } = await controlOf(data).deploy(
    folders.map((folder) => path.resolve(folder)),
  );
  console.log(
    `Deployed. Moved: ${moved}. Stayed on the old build: ${stayed.length}. Not durable: ${others}.`,
  );
  for (const { saveId, placeId, reason } of stayed) console.log(`  ${saveId} (${placeId}): ${reason}`);
  return stayed.length === 0;
}
