import { PlayhallError } from "../../core/errors.ts";
import type { Arrival, SeatRef, ServerSpec } from "../../protocol/fleet-api.ts";
import type { Database, ServerRow } from "../database/schema.ts";
import { newServerRow, specOf } from "../database/server-rows.ts";

/** Which server a group may be put on. */
export type Choice =
  /** The fullest public server of a place with room, or the one with a reserved code. Else `orStart`. */
  | { readonly orStart: ServerSpec; readonly maxPlayers: number }
  | { readonly serverId: string; readonly from: ServerSpec };

export interface ListedServer extends ServerSpec {
  readonly isStarting: boolean;
}

export interface TakenSeat extends SeatRef {
  readonly server: ServerSpec;
}

/** The record of which servers run and where each player belongs. Each method is one transaction. */
export class Directory {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async seatOf(playerId: string): Promise<TakenSeat | undefined> {
    return (await takenSeats(this.#db, [playerId]))[0];
  }

  /** Rejects with `player-left` unless each of these is still its player's seat. */
  async requireTaken(seats: readonly SeatRef[]): Promise<void> {
    requireAmong(await takenSeats(this.#db, playerIds(seats)), seats);
  }

  /**
   * Chooses a server and sets seats aside on it. The players keep the seats that they have.
   *
   * Rejects with `server-closed`, `server-reserved` or `server-full`.
   */
  hold(
    choice: Choice,
    seats: readonly SeatRef[],
    avoid: readonly string[],
    arrival?: Arrival,
  ): Promise<ListedServer> {
    return this.#db.transaction().execute(async (db) => {
      const server = await choose(db, choice, seats.length, avoid);
      if (server.free_seats < seats.length || avoid.includes(server.save_id)) {
        const room = `${server.free_seats} of its ${server.max_players} seats are free`;
        throw new PlayhallError("server-full", `The server has no room for ${seats.length} more: ${room}`);
      }
      const rows = seats.map(({ seatId, playerId }) => ({
        id: seatId,
        player_id: playerId,
        save_id: server.save_id,
        arrival: arrival ? JSON.stringify(arrival) : null,
        status: "held" as const,
      }));
      await db.insertInto("seats").values(rows).execute();
      await addFreeSeats(db, server.save_id, -seats.length);
      return { ...specOf(server), isStarting: server.status === "starting" };
    });
  }

  /**
   * Makes held seats the players' own, and gives the seats that they had before. With `required`, it does
   * so only if those are still their seats.
   *
   * Rejects with `player-left` or `server-closed`, and then changes nothing.
   */
  take(server: ListedServer, held: readonly SeatRef[], required?: readonly SeatRef[]): Promise<TakenSeat[]> {
    return this.#db.transaction().execute(async (db) => {
      const former = await takenSeats(db, playerIds(held));
      if (required) requireAmong(former, required);
      await deleteSeats(db, former);
      const { numUpdatedRows } = await db
        .updateTable("seats")
        .set({ status: "taken" })
        .where("id", "in", seatIds(held))
        .executeTakeFirstOrThrow();
      if (Number(numUpdatedRows) < held.length) throw serverClosed();
      if (server.isStarting) {
        await db
          .updateTable("servers")
          .set({ status: "open" })
          .where("save_id", "=", server.saveId)
          .where("status", "=", "starting")
          .execute();
      }
      return former;
    });
  }

  release(seats: readonly SeatRef[]): Promise<void> {
    return this.#db.transaction().execute((db) => deleteSeats(db, seats));
  }

  /** Its reserved code is free from now on to open another server. */
  async markClosing(serverId: string): Promise<void> {
    await this.#db
      .updateTable("servers")
      .set({ status: "closing", open_code: null })
      .where("id", "=", serverId)
      .execute();
  }

  /** Its seats and its save go with it. */
  async remove(serverId: string): Promise<void> {
    await this.#db.deleteFrom("servers").where("id", "=", serverId).execute();
  }
}

async function choose(
  db: Database,
  choice: Choice,
  count: number,
  avoid: readonly string[],
): Promise<ServerRow> {
  const servers = db.selectFrom("servers").selectAll().where("status", "in", ["starting", "open"]);
  if ("serverId" in choice) {
    const server = await servers
      .where(({ eb, or, selectFrom }) =>
        or([
          eb("id", "=", choice.serverId),
          eb(
            "save_id",
            "=",
            selectFrom("former_ids").select("save_id").where("former_ids.id", "=", choice.serverId),
          ),
        ]),
      )
      .where("game_id", "=", choice.from.gameId)
      .executeTakeFirst();
    if (!server) throw serverClosed();
    if (server.save_id === choice.from.saveId) {
      throw new PlayhallError("same-server", "The teleport's target is a former id of this same server");
    }
    if (server.reserved_code === null) return server;
    throw new PlayhallError(
      "server-reserved",
      "That server is reserved: teleport with its reservation, not its id",
    );
  }

  const { gameId, placeId, reservedCode } = choice.orStart;
  const candidates =
    reservedCode === undefined
      ? servers
          .where("game_id", "=", gameId)
          .where("place_id", "=", placeId)
          .where("reserved_code", "is", null)
          .where("free_seats", ">=", count)
          .where("is_draining", "=", 0)
          .$if(avoid.length > 0, (query) => query.where("save_id", "not in", avoid))
          .orderBy("free_seats")
      : servers.where("open_code", "=", reservedCode);
  const found = await candidates.limit(1).executeTakeFirst();
  if (found) return found;

  const started = newServerRow(choice.orStart, choice.maxPlayers);
  await db.insertInto("servers").values(started).execute();
  return started;
}

/** In the order of `players`, so that a group leaves in the order in which the script listed it. */
async function takenSeats(db: Database, players: readonly string[]): Promise<TakenSeat[]> {
  const rows = await db
    .selectFrom("seats")
    .innerJoin("servers", "servers.save_id", "seats.save_id")
    .selectAll("servers")
    .select(["seats.id as seat_id", "seats.player_id"])
    .where("seats.player_id", "in", players)
    .where("seats.status", "=", "taken")
    .execute();
  const rowByPlayer = new Map(rows.map((row) => [row.player_id, row]));
  return players.flatMap((playerId) => {
    const row = rowByPlayer.get(playerId);
    return row ? { seatId: row.seat_id, playerId, server: specOf(row) } : [];
  });
}

async function deleteSeats(db: Database, seats: readonly SeatRef[]): Promise<void> {
  if (seats.length === 0) return;
  const deleted = await db
    .deleteFrom("seats")
    .where("id", "in", seatIds(seats))
    .returning("save_id")
    .execute();
  for (const { save_id } of deleted) await addFreeSeats(db, save_id, 1);
}

async function addFreeSeats(db: Database, saveId: string, count: number): Promise<void> {
  await db
    .updateTable("servers")
    .set((row) => ({ free_seats: row("free_seats", "+", count) }))
    .where("save_id", "=", saveId)
    .execute();
}

function requireAmong(taken: readonly SeatRef[], required: readonly SeatRef[]): void {
  const takenIds = new Set(seatIds(taken));
  if (required.every((seat) => takenIds.has(seat.seatId))) return;
  throw new PlayhallError("player-left", "A player left this server before the teleport could happen");
}

function playerIds(seats: readonly SeatRef[]): string[] {
  return seats.map((seat) => seat.playerId);
}

function seatIds(seats: readonly SeatRef[]): string[] {
  return seats.map((seat) => seat.seatId);
}

function serverClosed(): PlayhallError {
  return new PlayhallError("server-closed", "That server is not running: it has closed, or never existed");
}
