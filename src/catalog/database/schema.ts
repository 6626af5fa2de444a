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

export interface ServerRow {
  id: string;
  game_id: string;
  place_id: string;
  reserved_code: string | null;
  status: "starting" | "open" | "closing";
  max_players: number;
  /** `max_players` less its rows in `seats`. It is kept here so that an index finds the fullest server. */
  free_seats: number;
}

/** A player has at most one seat that is `taken`, and one that is `held` while they are being placed. */
export interface SeatRow {
  id: string;
  player_id: string;
  server_id: string;
  status: "held" | "taken";
}

export interface Tables {
  players: PlayerRow;
  tokens: TokenRow;
  secrets: SecretRow;
  servers: ServerRow;
  seats: SeatRow;
}

export type Database = Kysely<Tables>;
