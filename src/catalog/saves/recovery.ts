import { PlayhallError } from "../../core/errors.ts";
import type { Log } from "../../core/log.ts";
import type { Claim, ListedSeat, RecoveryApi, ServerSpec } from "../../protocol/fleet-api.ts";
import type { CheckpointRow, Database, ServerRow } from "../database/schema.ts";
import { newServerRow, specOf } from "../database/server-rows.ts";
import { isIntact, readCheckpoints } from "./checkpoints.ts";

const idsPerStatement = 1000;

/** Hands saves from one copy of a server to the next. */
export class Recovery implements RecoveryApi {
  readonly #db: Database;
  readonly #log: Log;

  constructor(db: Database, log: Log) {
    this.#db = db;
    this.#log = log;
  }

  /** Servers with no save, and placements that were under way, ended with the fleet's last run. */
  async clearLastRun(): Promise<void> {
    await this.#db
      .deleteFrom("servers")
      .where("save_id", "not in", this.#db.selectFrom("checkpoints").select("save_id"))
      .execute();
    await this.#db.deleteFrom("seats").where("status", "=", "held").execute();
  }

  async addServer(server: ServerSpec, maxPlayers: number): Promise<void> {
    await this.#db
      .insertInto("servers")
      .values({ ...newServerRow(server, maxPlayers), status: "open" })
      .execute();
  }

  async listResumable(): Promise<ServerSpec[]> {
    const rows = await this.#db
      .selectFrom("servers")
      .innerJoin("checkpoints", "checkpoints.save_id", "servers.save_id")
      .selectAll("servers")
      .where("status", "!=", "quarantined")
      .groupBy("servers.save_id")
      // One that has just left quarantine is "closing". It goes first, as `serve` takes only one.
      .orderBy("status")
      .orderBy(({ fn }) => fn.max("saved_at"), "desc")
      .execute();
    return rows.map(specOf);
  }

  claim(saveId: string, serverId: string, maxPlayers: number): Promise<Claim | undefined> {
    return this.#db.transaction().execute(async (db) => {
      const server = await db
        .selectFrom("servers")
        .selectAll()
        .where("save_id", "=", saveId)
        .executeTakeFirst();
      const checkpoints = await readCheckpoints(db, saveId);
      if (!server || server.status === "quarantined" || checkpoints.length === 0) return undefined;
      const { sequence, body } = this.#chooseCheckpoint(server, checkpoints);
      const seats = await listSeats(db, saveId);
      const epoch = server.epoch + 1;
      await db.insertInto("former_ids").values({ id: server.id, save_id: saveId }).execute();
      await db
        .updateTable("servers")
        .set({
          id: serverId,
          epoch,
          status: "open",
          open_code: await reclaimCode(db, server),
          is_draining: 0,
          max_players: maxPlayers,
          free_seats: maxPlayers - seats.length,
        })
        .where("save_id", "=", saveId)
        .execute();
      return { epoch, sequence, body, seats };
    });
  }

  quarantine(saveId: string, reason: string): Promise<void> {
    return this.#quarantine("save_id", saveId, reason);
  }

  /** Does nothing unless `serverId` is the server's latest copy. */
  quarantineCopy(serverId: string, reason: string): Promise<void> {
    return this.#quarantine("id", serverId, reason);
  }

  async drain(saveIds: readonly string[]): Promise<void> {
    for (let start = 0; start < saveIds.length; start += idsPerStatement) {
      const some = saveIds.slice(start, start + idsPerStatement);
      await this.#db.updateTable("servers").set({ is_draining: 1 }).where("save_id", "in", some).execute();
    }
  }

  async forget(saveId: string): Promise<void> {
    await this.#db.deleteFrom("servers").where("save_id", "=", saveId).execute();
  }

  // Its seats stay, so that a retry brings back whoever has not played on elsewhere.
  async #quarantine(column: "save_id" | "id", value: string, reason: string): Promise<void> {
    const rows = await this.#db
      .updateTable("servers")
      .set({ status: "quarantined", quarantine_reason: reason.replaceAll("\0", ""), open_code: null })
      .where(column, "=", value)
      .returning(["save_id", "game_id", "place_id"])
      .execute();
    for (const { save_id: save, game_id: game, place_id: place } of rows) {
      this.#log.error({ save, game, place, reason }, 'A save was quarantined; see "playhall saves list"');
    }
  }

  #chooseCheckpoint(server: ServerRow, checkpoints: readonly CheckpointRow[]): CheckpointRow {
    const intact = checkpoints.find(isIntact);
    if (!intact) throw new PlayhallError("unloadable", "Its checkpoints are damaged");
    if (intact.sequence < server.floor_sequence) {
      throw new PlayhallError(
        "unloadable",
        "Its last checkpoint is damaged, and going back would repeat an effect",
      );
    }
    if (intact !== checkpoints[0]) {
      this.#log.warn({ save: server.save_id }, "A damaged checkpoint was passed over for the one before it");
    }
    return intact;
  }
}

async function listSeats(db: Database, saveId: string): Promise<ListedSeat[]> {
  const rows = await db
    .selectFrom("seats")
    .innerJoin("players", "players.id", "seats.player_id")
    .select(["seats.id", "seats.player_id", "players.name", "seats.arrival"])
    .where("seats.save_id", "=", saveId)
    .execute();
  return rows.map(({ id, player_id, name, arrival }) => ({
    seatId: id,
    playerId: player_id,
    name,
    arrival: arrival === null ? undefined : JSON.parse(arrival),
  }));
}

/** While the server was closing or quarantined, its code may have opened another. */
async function reclaimCode(db: Database, { reserved_code, open_code }: ServerRow): Promise<string | null> {
  if (reserved_code === null || open_code !== null) return open_code;
  const rival = await db
    .selectFrom("servers")
    .select("id")
    .where("open_code", "=", reserved_code)
    .executeTakeFirst();
  return rival ? null : reserved_code;
}
