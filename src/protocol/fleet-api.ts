// What fleets, their servers and the catalog ask of each other. Every argument and result is plain data,
// because a call may cross a process boundary.

import { type Random, randomHex } from "../core/random.ts";
import type { GameSummary, Identity } from "./player-api.ts";

/** A game as a fleet offers it. */
export interface GameListing extends GameSummary {
  readonly start: string;
  /** Those that the fleet can run, which leaves out any whose folder is missing. */
  readonly places: readonly { readonly id: string; readonly maxPlayers: number; readonly build: string }[];
}

export interface ServerSpec {
  /** New at every start. */
  readonly id: string;
  /** Lasts through restores and moves. */
  readonly saveId: string;
  readonly gameId: string;
  readonly placeId: string;
  readonly reservedCode?: string | undefined;
}

/** Like `c874-45f5-9a1e`. */
export function newServerId(random: Random): string {
  return randomHex(random, 6).replace(/.{4}(?!$)/g, "$&-");
}

export function newServer(
  random: Random,
  gameId: string,
  placeId: string,
  reservedCode?: string,
): ServerSpec {
  return { id: newServerId(random), saveId: randomHex(random, 10), gameId, placeId, reservedCode };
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

/** A seat as the catalog has it on record. */
export interface ListedSeat extends SeatOffer {
  readonly arrival?: Arrival | undefined;
}

/** What the catalog asks of servers. A fleet knows a server by its `saveId`, and a worker by its `id`. */
export interface SeatControl {
  /** Holds a seat for every player or for none. Rejects with `server-closed` or `server-full`. */
  expect(server: string, offers: readonly SeatOffer[], arrival?: Arrival): Promise<void>;
  /** Whether the server is open and still has this seat. */
  holds(server: string, seat: SeatRef): Promise<boolean>;
  /**
   * Ends these seats: by a teleport to `placeId`, or else because the players pressed Play elsewhere.
   * Resolves to the ids of the players whose seats had just ended in some other way.
   */
  evict(server: string, seats: readonly SeatRef[], placeId?: string): Promise<string[]>;
  /** Ends a player's seat as if they had left, unless another of their clients has it. */
  giveUp(server: string, playerId: string, clientKey: string): Promise<void>;
}

/** Where a server is running now. */
export interface Location {
  readonly id: string;
  readonly address: string;
  readonly build: string;
}

/** A fleet as the catalog knows it. A call about a server that is being restored waits for it. */
export interface FleetLink extends SeatControl {
  readonly games: readonly GameListing[];
  /** Resolves once the server's setup has run. Asking again for a running server changes nothing. */
  start(server: ServerSpec): Promise<void>;
  /** Rejects with `server-closed`. */
  locate(saveId: string): Promise<Location>;
  /** Present under `serve`, where everyone goes to this server with no seat in the directory and no ticket. */
  readonly soleServer?: (() => Promise<ServerSpec>) | undefined;
}

export interface CheckpointWrite {
  readonly saveId: string;
  /** Which start of the server wrote it. Only the latest may write. */
  readonly epoch: number;
  readonly sequence: number;
  readonly body: string;
  /** An effect begins once this is committed, so no restore may fall back on an earlier checkpoint. */
  readonly releasesEffect: boolean;
  /** Whether it must outlast a power cut too, and not only a crash. */
  readonly mustSync: boolean;
}

/** The right to run a saved server, and what it goes on from. */
export interface Claim {
  readonly epoch: number;
  readonly sequence: number;
  readonly body: string;
  readonly seats: readonly ListedSeat[];
}

/** What servers ask of the catalog. */
export interface CatalogApi {
  /** Rejects with `signed-out`. */
  identify(token: string): Promise<Identity>;
  reserve(gameId: string, placeId: string): Promise<Reservation>;
  teleport(teleport: Teleport): Promise<void>;
  seatEnded(seat: SeatRef): Promise<void>;
  /** Commits all in one transaction. Resolves to the `saveId`s whose writes were refused as out of date. */
  writeCheckpoints(writes: readonly CheckpointWrite[]): Promise<string[]>;
  /** The server takes no more players. */
  serverClosing(serverId: string): Promise<void>;
  /** Deletes its save, unless there is a reason to quarantine that instead. */
  serverClosed(serverId: string, quarantineReason?: string): Promise<void>;
}

/** What a fleet asks of the catalog to keep servers alive. */
export interface RecoveryApi {
  /** Records a server that the fleet starts by itself. */
  addServer(server: ServerSpec, maxPlayers: number): Promise<void>;
  /** The saves that are not quarantined, the latest first. */
  listResumable(): Promise<ServerSpec[]>;
  /**
   * Gives the save to the copy `serverId`, and so takes it from every earlier one. Undefined means that
   * there is no such save. Rejects with `unloadable` if it is damaged.
   */
  claim(saveId: string, serverId: string, maxPlayers: number): Promise<Claim | undefined>;
  quarantine(saveId: string, reason: string): Promise<void>;
  /** These servers run an old build, and are not to be chosen for new players. */
  drain(saveIds: readonly string[]): Promise<void>;
  forget(saveId: string): Promise<void>;
}
