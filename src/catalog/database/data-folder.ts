import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { messageOf, PlayhallError } from "../../core/errors.ts";
import type { Database } from "./schema.ts";
import { openSqlite, openSqliteFile } from "./sqlite.ts";

export interface DataFolder {
  readonly db: Database;
  close(): Promise<void>;
}

export function databaseFileIn(folder: string): string {
  return path.join(folder, "catalog.sqlite");
}

/** Opens the embedded catalog's folder, making it if need be. Only one process at a time may have it. */
export async function openDataFolder(folder: string): Promise<DataFolder> {
  let unlock: (() => void) | undefined;
  try {
    // The database holds the signing key.
    await mkdir(folder, { recursive: true, mode: 0o700 });
    unlock = await lock(folder);
    const db = await openSqlite(databaseFileIn(folder));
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

/** Whether a running process has the folder. */
export async function isInUse(folder: string): Promise<boolean> {
  if (!existsSync(path.join(folder, "lock"))) return false;
  try {
    (await lock(folder))();
    return false;
  } catch (error) {
    if (messageOf(error) === inUse) return true;
    throw error;
  }
}

const inUse = "another Playhall is running on it";

// SQLite's file locks work on every system, and end with the process however it dies.
async function lock(folder: string): Promise<() => void> {
  const sqlite = await openSqliteFile(path.join(folder, "lock"));
  try {
    sqlite.exec("pragma journal_mode = memory; begin exclusive");
  } catch (error) {
    sqlite.close();
    throw /locked/.test(messageOf(error)) ? new Error(inUse) : error;
  }
  return () => sqlite.close();
}
