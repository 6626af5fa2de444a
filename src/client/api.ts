import type { Failure } from "../core/errors.ts";
import type { Signal } from "../core/signal.ts";
import type { ComponentFace, RemoteComponent } from "../protocol/component.ts";
import type { Contract, PhaseOf } from "../protocol/contract.ts";
import type { Messenger } from "../protocol/messenger.ts";
import type { End } from "../protocol/notes.ts";
import type { GameSummary } from "../protocol/player-api.ts";
import type { Mirrored } from "../state/index.ts";

/** Where a player is about to go. */
export interface Destination {
  readonly placeId: string;
}

/** What a deploy has changed for a place that the player is in. */
export interface Update {
  /** The schema differs, so `state` is a new object: whatever watched the old one hears no more. */
  readonly hasNewState: boolean;
  /** `build` differs. */
  readonly hasNewScript: boolean;
}

export interface ConnectOptions {
  /** The guest's name, "Guest" by default. Given with a `token`, it renames that player. */
  readonly name?: string | undefined;
  /** An earlier `client.token`, to come back as the same player. */
  readonly token?: string | undefined;
  /**
   * Whether a browser tab keeps the token of a guest of this name, so that a reload returns to the same
   * seat. True by default.
   */
  readonly remember?: boolean | undefined;
  readonly transport?: "auto" | "websocket" | undefined;
  /**
   * Awaited before each attempt to enter a place, while the player's seat waits: load that place's assets
   * here. If it rejects, Play rejects and a move ends as "lost".
   */
  readonly prepare?: ((destination: Destination & { readonly build: string }) => unknown) | undefined;
}

/** The player's stay on one server. It stays valid through reconnects, restores and moves of the server. */
export interface Place<C extends Contract = Contract> extends Messenger<C> {
  readonly placeId: string;
  readonly tickRate: number;
  readonly transport: "websocket";
  /** The server's state, as far as this player may see it. It is changed in place. */
  readonly state: Contract extends C ? Readonly<Record<string, unknown>> : Mirrored<C["state"]>;
  readonly status: "connected" | "reconnecting" | "ended";
  /** Names the version of the place's client script that goes with this server. */
  readonly build: string;

  /** Undefined before the server has started, and where it has no phases. */
  readonly phase: PhaseOf<C> | undefined;
  readonly phaseChanged: Signal<[phase: PhaseOf<C> | undefined, previous: PhaseOf<C> | undefined]>;
  readonly paused: boolean;
  readonly pauseChanged: Signal<[paused: boolean]>;
  /** The server was restored, and its clock stands still until its players are back. */
  readonly waiting: boolean;
  /** The seconds left of the server's countdown, as of this moment. */
  readonly countdown: number | undefined;

  /** Fires after each patch has been applied. */
  readonly patched: Signal;
  /** The connection broke, and the client is trying to get back. */
  readonly dropped: Signal;
  readonly returned: Signal;
  /** Fires after `returned`, if the server came back on a build that differs for clients. */
  readonly updated: Signal<[update: Update]>;
  /** Fires once, when the stay is over for any reason. */
  readonly ended: Signal<[end: End]>;
  /** A message from `send` failed. With no handler here, the failure goes to the console. */
  readonly refused: Signal<[failure: Failure]>;
  /** Something to show the player, such as that a move was stopped. */
  readonly notices: Signal<[notice: Failure]>;

  /** This same place, typed by its contract. */
  as<Other extends Contract>(contract: Other): Place<Other>;

  /** The client's side of one of the server's components. */
  component<Own extends Contract, Api = RemoteComponent<Own>>(component: ComponentFace<Own, Api>): Api;

  /** Gives up the seat, in the middle of a move too. From this call on, nothing changes `state`. */
  leave(): Promise<void>;
}

/** A signed-in player, who is in at most one place at a time. */
export interface Client {
  readonly playerId: string;
  readonly name: string;
  /** A secret: whoever has it is this player. */
  readonly token: string;
  /** The current place. During a move it is still the one being left. */
  readonly place: Place | undefined;

  /** A move has begun. */
  readonly moving: Signal<[destination: Destination]>;
  /** A move has ended, and the new place has its state. */
  readonly moved: Signal<[place: Place]>;
  /** The player was in a place, or between two, and is now in none. */
  readonly disconnected: Signal<[end: End]>;

  games(): Promise<GameSummary[]>;

  /**
   * Enters a game, or goes back to the seat that the player holds in it. Where there is only one game,
   * its id may be left out.
   *
   * Rejects with `unknown-game`, `missing-place`, `fleet-full`, `server-full`, `start-failed`, `kicked`,
   * `signed-out`, `unreachable` or `client-closed`.
   */
  play(gameId?: string): Promise<Place>;

  /** Leaves the current place, and stops all timers and connections. */
  close(): Promise<void>;
}
