import { mkdir } from "node:fs/promises";
import path from "node:path";
import { messageOf, PlayhallError } from "../../core/errors.ts";
import type { Database } from "./schema.ts";
import { openSqlite, openSqliteFile } from "./sqlite.ts";

export interface DataFolder {
  readonly db: Database;
  close(): Promise<void>;
}

/** Opens the embedded catalog's folder, making it if need be. Only one process at a time may have it. */
export async function openDataFolder(folder: string): Promise<DataFolder> {
  let unlock: (() => void) | undefined;
  try {
    // The database holds the signing key.
    await mkdir(folder, { recursive: true, mode: 0o700 });
    unlock = await lock(path.join(folder, "lock"));
    const db = await openSqlite(path.join(folder, "catalog.sqlite"));
    return { db, close: () => db.destroy().finally(unlock) };
  } catch (error) {
    unlock?.();
    throw new PlayhallError(
      "invalid-settings",
      `Cannot use the data folder ${folder}: ${messageOf(error)}. Choose another with --data.`,
      { cause: error },
    );
  }
}

// SQLite's file locks work on every system, and end with the process however it dies.
async function lock(file: string): Promise<() => void> {
  const sqlite = await openSqliteFile(file);
  try {
    sqlite.exec("pragma journal_mode = memory; begin exclusive");
  } catch (error) {
    sqlite.close();
    throw /locked/.test(messageOf(error)) ? new Error("another Playhall is running on it") : error;
  }
  return () => sqlite.close();
}
