import type { Kysely } from "kysely";

// Times are whole seconds since 1970.

export interface PlayerRow {
  id: string;
  name: string;
  created_at: number;
}

export interface TokenRow {
  /** Only the hash is stored, so a copy of the database signs nobody in. */
  hash: string;
  player_id: string;
  created_at: number;
}

export interface SecretRow {
  name: string;
  value: string;
}

/** A server, through all of its starts. With its checkpoints, it is a save. */
export interface ServerRow {
  save_id: string;
  /** That of its latest start. */
  id: string;
  game_id: string;
  place_id: string;
  reserved_code: string | null;
  /** `reserved_code`, for as long as that code leads here. */
  open_code: string | null;
  status: "starting" | "open" | "closing" | "quarantined";
  quarantine_reason: string | null;
  /** 1 while it runs an old build. */
  is_draining: 0 | 1;
  max_players: number;
  /** `max_players` less its rows in `seats`. It is kept here so that an index finds the fullest server. */
  free_seats: number;
  /** Raised by every restore. A write that names an earlier one is refused. */
  epoch: number;
  /** The last checkpoint that released an effect. No restore goes back past it. */
  floor_sequence: number;
}

export interface FormerIdRow {
  id: string;
  save_id: string;
}

/** A server's two latest checkpoints take turns in slots 0 and 1. */
export interface CheckpointRow {
  save_id: string;
  slot: number;
  sequence: number;
  /** The CRC-32 of `body`, begun from `sequence`. */
  checksum: number;
  saved_at: number;
  body: string;
}

/** A player has at most one seat that is `taken`, and one that is `held` while they are being placed. */
export interface SeatRow {
  id: string;
  player_id: string;
  save_id: string;
  status: "held" | "taken";
  /** How they were teleported here, as JSON, in case the server crashes before it has saved them. */
  arrival: string | null;
}

export interface Tables {
  players: PlayerRow;
  tokens: TokenRow;
  secrets: SecretRow;
  servers: ServerRow;
  former_ids: FormerIdRow;
  checkpoints: CheckpointRow;
  seats: SeatRow;
}

export type Database = Kysely<Tables>;
