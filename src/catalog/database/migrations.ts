import { type ColumnDefinitionBuilder, type Kysely, type Migration, Migrator, sql } from "kysely";
import { messageOf, PlayhallError } from "../../core/errors.ts";
import type { Database } from "./schema.ts";

const key = (column: ColumnDefinitionBuilder) => column.primaryKey().notNull();
const required = (column: ColumnDefinitionBuilder) => column.notNull();
const ownedBy = (parent: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(parent).onDelete("cascade");

async function createIdentity({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("players")
    .addColumn("id", "text", key)
    .addColumn("name", "text", required)
    .addColumn("created_at", "bigint", required)
    .execute();
  await schema
    .createTable("tokens")
    .addColumn("hash", "text", key)
    .addColumn("player_id", "text", ownedBy("players.id"))
    .addColumn("created_at", "bigint", required)
    .execute();
  await schema.createIndex("tokens_by_player").on("tokens").column("player_id").execute();
  await schema
    .createTable("secrets")
    .addColumn("name", "text", key)
    .addColumn("value", "text", required)
    .execute();
}

async function createDirectory({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("servers")
    .addColumn("save_id", "text", key)
    .addColumn("id", "text", (column) => column.notNull().unique())
    .addColumn("game_id", "text", required)
    .addColumn("place_id", "text", required)
    .addColumn("reserved_code", "text")
    .addColumn("open_code", "text", (column) => column.unique())
    .addColumn("status", "text", required)
    .addColumn("quarantine_reason", "text")
    .addColumn("is_draining", "integer", required)
    .addColumn("epoch", "integer", required)
    .addColumn("floor_sequence", "bigint", required)
    .addColumn("max_players", "integer", required)
    .addColumn("free_seats", "integer", required)
    .execute();
  await schema
    .createIndex("public_servers_by_room")
    .on("servers")
    .columns(["game_id", "place_id", "free_seats"])
    .where(sql<boolean>`reserved_code is null`)
    .execute();
  await schema
    .createTable("seats")
    .addColumn("id", "text", key)
    .addColumn("player_id", "text", ownedBy("players.id"))
    .addColumn("save_id", "text", ownedBy("servers.save_id"))
    .addColumn("arrival", "text")
    .addColumn("status", "text", required)
    .addUniqueConstraint("one_seat_per_player", ["player_id", "status"])
    .execute();
  await schema.createIndex("seats_by_server").on("seats").column("save_id").execute();
}

async function createSaves({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("former_ids")
    .addColumn("id", "text", key)
    .addColumn("save_id", "text", ownedBy("servers.save_id"))
    .execute();
  await schema.createIndex("former_ids_by_server").on("former_ids").column("save_id").execute();
  await schema
    .createTable("checkpoints")
    .addColumn("save_id", "text", ownedBy("servers.save_id"))
    .addColumn("slot", "integer", required)
    .addColumn("sequence", "bigint", required)
    .addColumn("checksum", "bigint", required)
    .addColumn("saved_at", "bigint", required)
    .addColumn("body", "text", required)
    .addPrimaryKeyConstraint("checkpoint_slots", ["save_id", "slot"])
    .execute();
}

// Applied in the order of their names. One that has been released is never edited: add another.
const migrations: Record<string, Migration> = {
  "001-identity": { up: createIdentity },
  "002-directory": { up: createDirectory },
  "003-saves": { up: createSaves },
};

/** Brings a database up to date. One that a newer Playhall has migrated is refused untouched. */
export async function migrate(db: Database): Promise<void> {
  const migrator = new Migrator({
    db,
    provider: { getMigrations: async () => migrations },
    migrationTableName: "migrations",
    migrationLockTableName: "migration_lock",
  });
  const { error } = await migrator.migrateToLatest();
  if (error === undefined) return;
  if (/previously executed migration .* is missing/.test(messageOf(error))) {
    throw new PlayhallError("invalid-settings", "it was written by a newer version of Playhall");
  }
  throw error;
}
