import { existsSync } from "node:fs";
import { databaseFileIn, isInUse, openDataFolder } from "../catalog/database/data-folder.ts";
import { openSqliteToRead } from "../catalog/database/sqlite.ts";
import { Archive, type SaveSummary } from "../catalog/saves/archive.ts";
import { PlayhallError } from "../core/errors.ts";
import { controlOf } from "../fleet/process/control-port.ts";
import { type Flags, settingsOf } from "./flags.ts";

export async function list({ json, ...flags }: Flags): Promise<void> {
  const { data } = await settingsOf(flags);
  const saves = existsSync(databaseFileIn(data)) ? await read(data, (archive) => archive.list()) : [];
  if (json) print(saves);
  else console.log(saves.length === 0 ? `There are no saves in ${data}.` : tableOf(saves));
}

/** The save as a restore would find it. */
export async function show(saveId: string, flags: Flags): Promise<void> {
  const { checkpoints, ...summary } = await read(await existingFolder(flags), (archive) =>
    archive.export(saveId),
  );
  const intact = checkpoints.find((checkpoint) => checkpoint.isIntact);
  print({ ...summary, checkpoint: intact ? JSON.parse(intact.body) : null });
}

export async function exportSave(saveId: string, flags: Flags): Promise<void> {
  print(await read(await existingFolder(flags), (archive) => archive.export(saveId)));
}

export async function retry(saveId: string, flags: Flags): Promise<void> {
  const data = await existingFolder(flags);
  const hasFleet = await isInUse(data);
  if (!hasFleet) await change(data, (archive) => archive.release(saveId));
  const isRunning = hasFleet && (await controlOf(data).retrySave(saveId));
  console.log(isRunning ? `${saveId} is running again.` : `${saveId} will be tried at the next start.`);
}

export async function deleteSave(saveId: string, flags: Flags): Promise<void> {
  const data = await existingFolder(flags);
  await ((await isInUse(data))
    ? controlOf(data).deleteSave(saveId)
    : change(data, (archive) => archive.delete(saveId)));
  console.log(`Deleted ${saveId}.`);
}

async function existingFolder(flags: Flags): Promise<string> {
  const { data } = await settingsOf(flags);
  if (existsSync(databaseFileIn(data))) return data;
  throw new PlayhallError(
    "unknown-save",
    `There are no saves in ${data}. Name the fleet's folder with --data.`,
  );
}

async function read<T>(data: string, work: (archive: Archive) => Promise<T>): Promise<T> {
  const db = await openSqliteToRead(databaseFileIn(data));
  return work(new Archive(db)).finally(() => db.destroy());
}

async function change(data: string, work: (archive: Archive) => Promise<unknown>): Promise<void> {
  const folder = await openDataFolder(data);
  await work(new Archive(folder.db)).finally(folder.close);
}

function print(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}

function tableOf(saves: readonly SaveSummary[]): string {
  const rows = [
    ["SAVE", "GAME", "PLACE", "PLAYERS", "SAVED", "STATUS"],
    ...saves.map(({ saveId, gameId, placeId, players, savedAt, status, reason }) => [
      saveId,
      gameId,
      placeId,
      String(players),
      savedAt.replace(".000", ""),
      // A reason may quote what a player typed.
      reason === undefined ? status : `${status}: ${reason.replace(/\p{Cc}/gu, " ")}`,
    ]),
  ];
  const widths = rows.reduce(
    (widest, row) => row.map((cell, column) => Math.max(cell.length, widest[column] ?? 0)),
    [0],
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
