// What fleets, their servers and the catalog ask of each other. Every argument and result is plain data,
// because a call may cross a process boundary.

import { type Random, randomHex } from "../core/random.ts";
import type { GameSummary, Identity } from "./player-api.ts";

/** A game as a fleet offers it. */
export interface GameListing extends GameSummary {
  readonly start: string;
  /** Those that the fleet can run, which leaves out any whose folder is missing. */
  readonly places: readonly { readonly id: string; readonly maxPlayers: number }[];
}

export interface ServerSpec {
  readonly id: string;
  readonly gameId: string;
  readonly placeId: string;
  readonly reservedCode?: string | undefined;
}

/** Like `c874-45f5-9a1e`. */
export function newServerId(random: Random): string {
  return randomHex(random, 6).replace(/.{4}(?!$)/g, "$&-");
}

/** The key to a private server of one place. It is plain data: keep it, store it or pass it on. */
export interface Reservation {
  readonly code: string;
  readonly place: string;
}

/** A place id, a reservation, or one running server. */
export type TeleportTarget = string | Reservation | { readonly server: string };

export interface Arrival {
  readonly fromPlace: string;
  readonly dataJson?: string | undefined;
}

/** One player's one stay on one server. A late word about an earlier stay never touches a later one. */
export interface SeatRef {
  readonly seatId: string;
  readonly playerId: string;
}

export interface SeatOffer extends SeatRef {
  readonly name: string;
}

export interface Teleport {
  readonly from: ServerSpec;
  readonly seats: readonly SeatOffer[];
  readonly target: TeleportTarget;
  readonly dataJson?: string | undefined;
}

/** What the catalog asks of servers. */
export interface ServerControl {
  /** Resolves once the server's setup has run. Asking again for a running server changes nothing. */
  start(server: ServerSpec): Promise<void>;
  /** Holds a seat for every player or for none. Rejects with `server-closed` or `server-full`. */
  expect(serverId: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void>;
  /** Whether the server is open and still has this seat. */
  holds(serverId: string, seat: SeatRef): Promise<boolean>;
  /** Ends these seats: by a teleport to `placeId`, or else because the players pressed Play elsewhere. */
  evict(serverId: string, seats: readonly SeatRef[], placeId?: string): Promise<void>;
}

/** A fleet as the catalog knows it. */
export interface FleetLink extends ServerControl {
  readonly games: readonly GameListing[];
  addressOf(serverId: string): string;
  /** Present under `serve`, where everyone goes to this server with no seat in the directory and no ticket. */
  readonly soleServer?: (() => Promise<ServerSpec>) | undefined;
}

/** What servers ask of the catalog. */
export interface CatalogApi {
  /** Rejects with `signed-out`. */
  identify(token: string): Promise<Identity>;
  reserve(gameId: string, placeId: string): Promise<Reservation>;
  teleport(teleport: Teleport): Promise<void>;
  seatEnded(seat: SeatRef): Promise<void>;
  /** The server takes no more players. */
  serverClosing(serverId: string): Promise<void>;
  serverClosed(serverId: string): Promise<void>;
}
