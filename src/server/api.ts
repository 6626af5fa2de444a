import type { Cancel } from "../core/clock.ts";
import type { Signal } from "../core/signal.ts";
import type { Storable } from "../core/storable.ts";
import type {
  AnswerSchema,
  Contract,
  DataArgument,
  EventName,
  MessageName,
  Received,
  Sent,
} from "../protocol/contract.ts";
import type { Reservation, TeleportTarget } from "../protocol/fleet-api.ts";
import type { Infer, View } from "../state/index.ts";

/** A player with a seat on this server. The same object stands for them until they leave. */
export interface Player {
  readonly id: string;
  /** Chosen by the player, and not unique. */
  readonly name: string;
  /** Undefined for a player who came alone. */
  readonly partyId: string | undefined;
  /** False while their seat is held after a drop, and once they have left. */
  readonly connected: boolean;
  /** The entities that they see, in collections that are filtered by view. */
  readonly view: View;
  /** Ends their seat and shows them `message`. They may press Play again. */
  kick(message?: string): void;
}

export type LeaveReason = "left" | "moved" | "kicked" | "timed-out" | "closed";

export interface Players {
  /** Everyone who has joined and not left, dropped players included, in order of joining. */
  list(): Player[];
  get(id: string): Player | undefined;
  /** What its handlers assign before their first `await` is in the player's first snapshot. */
  readonly joined: Signal<[player: Player]>;
  /** Fires right after `joined`, for players who were teleported here. */
  readonly arrived: Signal<[player: Player, data: Storable | undefined, from: { readonly place: string }]>;
  /** The connection broke, and the seat is held. */
  readonly dropped: Signal<[player: Player]>;
  /** The player is back on a new connection. After a reload this may come with no `dropped` before it. */
  readonly returned: Signal<[player: Player]>;
  /** Fires once for every `joined`. */
  readonly left: Signal<[player: Player, reason: LeaveReason]>;
}

/** One player or several, each as an object or an id. */
export type PlayerSelection = Player | string | Iterable<Player | string>;

export interface EmitOptions {
  /** Only these players get the event. If `to` is given but undefined, nobody does. */
  readonly to?: PlayerSelection | undefined;
  readonly except?: PlayerSelection | undefined;
}

export interface Closing {
  readonly reason: "requested" | "empty" | "fleet-stopping" | "setup-failed";
}

export interface FleetAccess {
  /**
   * Makes the key to a private server. Nothing starts until a teleport uses it.
   *
   * Rejects with `unknown-place`, or with `needs-fleet` under `serve`.
   */
  reserve(place: string): Promise<Reservation>;
}

type Answer<C extends Contract, Name> = Sent<AnswerSchema<C, Name>>;

/** One running copy of a place, as its script sees it. */
export interface Server<C extends Contract = Contract> {
  /** Like `c874-45f5-9a1e`, and new at every start. */
  readonly id: string;
  readonly placeId: string;
  readonly gameId: string;
  /** The code of the reservation that started this server, if one did. */
  readonly reservedCode: string | undefined;
  readonly maxPlayers: number;
  readonly tickRate: number;
  /** Assign to it, and clients follow. */
  readonly state: Infer<C["state"]>;
  readonly players: Players;
  readonly fleet: FleetAccess;
  /** Fires `tickRate` times a second, always with the same `dt`, in seconds. */
  readonly ticked: Signal<[dt: number]>;

  /**
   * Makes `handler` the one handler of a message. It gets validated data, and its result answers `ask`.
   * To refuse a message, throw a `PlayhallError` with a code of your own.
   *
   * @throws `unknown-message` if the contract does not list `name`.
   */
  handle<Name extends MessageName<C>>(
    name: Name,
    handler: (
      player: Player,
      data: Received<C["messages"][Name]>,
    ) => Answer<C, Name> | Promise<Answer<C, Name>>,
  ): Cancel;

  /**
   * Sends an event to connected players, right behind this tick's state.
   *
   * @throws `unknown-message`, `invalid-value` or `too-large`.
   */
  emit<Name extends EventName<C>>(
    name: Name,
    ...rest: DataArgument<C["events"][Name], [options?: EmitOptions]>
  ): void;

  /** Makes `player` the only one who gets the owner-only fields of `struct`. Undefined means nobody. */
  setOwner(struct: object, player: Player | string | undefined): void;

  /**
   * Sends all of `players` to one other server, or none of them. `data` reaches that server's `arrived`.
   * Resolves once they have left this one.
   *
   * Rejects with `invalid-argument`, `invalid-value`, `too-large`, `player-left`, `unknown-place`,
   * `missing-place`, `unknown-reservation`, `same-server`, `server-closed`, `server-full`,
   * `server-reserved`, `fleet-full`, `start-failed`, or `needs-fleet` under `serve`.
   */
  teleport(players: PlayerSelection, target: TeleportTarget, data?: unknown): Promise<void>;

  /** Calls `handler` once, `seconds` from now, unless the server has closed by then. */
  after(seconds: number, handler: () => unknown): Cancel;
  /** Calls `handler` every `seconds` until the server closes. */
  every(seconds: number, handler: () => unknown): Cancel;

  /** Runs `handler` when the server closes, while its players are still connected. It may be async. */
  onClose(handler: (closing: Closing) => unknown): Cancel;
  /** Takes no more players, runs the `onClose` handlers, and then ends every seat. There is no way back. */
  close(): Promise<void>;
}
