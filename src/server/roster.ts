import type { Clock } from "../core/clock.ts";
import { PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { Emitter } from "../core/signal.ts";
import type { Storable } from "../core/storable.ts";
import type { Link } from "../net/link.ts";
import type { Arrival, SeatOffer, SeatRef } from "../protocol/fleet-api.ts";
import type { End, Goodbye, Hello, Message } from "../protocol/notes.ts";
import type { Identity } from "../protocol/player-api.ts";
import type { LeaveReason, Player } from "./api.ts";
import type { Broadcast } from "./broadcast.ts";
import { Connection } from "./connection.ts";
import type { RunnablePlace } from "./context.ts";
import type { ScriptErrors } from "./script-errors.ts";
import { type PromisedSeat, Seat } from "./seat.ts";

export interface RosterOptions {
  readonly place: RunnablePlace;
  readonly clock: Clock;
  readonly errors: ScriptErrors;
  readonly broadcast: Broadcast;
  /** Whether only players whom the catalog announced may join, as under a fleet. */
  readonly byPromiseOnly: boolean;
  message(seat: Seat, message: Message, connection: Connection): void;
  seatEnded(seat: SeatRef): void;
}

const replaced: End = { reason: "replaced", message: "You are now playing somewhere else" };

/** Who has a seat on one server. It alone decides whether there is room, and never waits to decide. */
export class Roster {
  readonly joined: Emitter<[Player]>;
  readonly arrived: Emitter<[Player, Storable | undefined, { readonly place: string }]>;
  readonly dropped: Emitter<[Player]>;
  readonly returned: Emitter<[Player]>;
  readonly left: Emitter<[Player, LeaveReason]>;

  readonly #options: RosterOptions;
  // By player id. Nobody is in both.
  readonly #promised = new Map<string, PromisedSeat>();
  readonly #seats = new Map<string, Seat>();

  constructor(options: RosterOptions) {
    this.#options = options;
    const { errors } = options;
    this.joined = new Emitter(errors.reporter("A players.joined handler"));
    this.arrived = new Emitter(errors.reporter("A players.arrived handler"));
    this.dropped = new Emitter(errors.reporter("A players.dropped handler"));
    this.returned = new Emitter(errors.reporter("A players.returned handler"));
    this.left = new Emitter(errors.reporter("A players.left handler"));
  }

  /** Promised, connected and dropped players together. */
  get size(): number {
    return this.#promised.size + this.#seats.size;
  }

  /** The seats of players who have joined, by player id. */
  get seats(): ReadonlyMap<string, Seat> {
    return this.#seats;
  }

  holds({ playerId, seatId }: SeatRef): boolean {
    return (this.#seats.get(playerId) ?? this.#promised.get(playerId))?.offer.seatId === seatId;
  }

  /** @throws `server-full`, and then promises nothing. */
  promise(offers: readonly SeatOffer[], arrival: Arrival | undefined): void {
    const newcomers = offers.filter(
      ({ playerId }) => !this.#seats.has(playerId) && !this.#promised.has(playerId),
    );
    this.#requireRoom(newcomers.length);
    for (const offer of offers) {
      // The catalog offers a second seat only when it considers the first one over.
      this.#endAnySeat(offer.playerId, "left", replaced);
      const cancelTimeout = this.#options.clock.after(limits.arrivalSeconds, () =>
        this.#withdraw(offer.playerId),
      );
      this.#promised.set(offer.playerId, { offer, arrival, cancelTimeout });
    }
  }

  /** @throws `seat-lost`, `server-full` or `replaced`, and then leaves `link` to the caller. */
  admit(player: Identity, hello: Hello, link: Link): void {
    const held = this.#seats.get(player.id);
    if (held) this.#return(held, hello, link);
    else this.#join(this.#claim(player, hello), hello, link);
  }

  /** Ends a seat for the catalog: by a teleport to `placeId`, or because the player went elsewhere. */
  evict(seat: SeatRef, placeId: string | undefined): void {
    if (!this.holds(seat)) return;
    if (placeId === undefined) this.#endAnySeat(seat.playerId, "left", replaced);
    else this.#endAnySeat(seat.playerId, "moved", { reason: "moved", message: "You were moved", placeId });
  }

  withdrawPromises(): void {
    for (const playerId of this.#promised.keys()) this.#withdraw(playerId);
  }

  endAll(end: End): void {
    for (const seat of this.#seats.values()) this.#end(seat, "closed", end);
  }

  #requireRoom(count: number): void {
    const { maxPlayers } = this.#options.place;
    if (this.size + count <= maxPlayers) return;
    throw new PlayhallError(
      "server-full",
      `The server is full: ${this.size} of ${maxPlayers} seats are taken`,
    );
  }

  #claim({ id, name }: Identity, hello: Hello): Pick<PromisedSeat, "offer" | "arrival"> {
    const promised = this.#promised.get(id);
    if (promised) {
      promised.cancelTimeout();
      this.#promised.delete(id);
      return promised;
    }
    if (this.#options.byPromiseOnly || hello.automatic) {
      throw new PlayhallError("seat-lost", "Your seat is no longer held");
    }
    this.#requireRoom(1);
    return { offer: { seatId: id, playerId: id, name }, arrival: undefined };
  }

  #join({ offer, arrival }: Pick<PromisedSeat, "offer" | "arrival">, hello: Hello, link: Link): void {
    const seat = new Seat(offer, this.#options.broadcast.addViewer(offer.playerId), this.#kick);
    this.#seats.set(offer.playerId, seat);
    this.#connect(seat, hello, link);
    this.joined.emit(seat.player);
    // A `joined` handler may have kicked them.
    if (arrival && seat.connection) {
      const data = arrival.dataJson === undefined ? undefined : JSON.parse(arrival.dataJson);
      this.arrived.emit(seat.player, data, { place: arrival.fromPlace });
    }
  }

  #return(seat: Seat, hello: Hello, link: Link): void {
    // Otherwise a client that was offline during a second sign-in would take the seat back by itself.
    if (hello.automatic && hello.clientKey !== seat.clientKey) {
      throw new PlayhallError("replaced", replaced.message);
    }
    seat.cancelTimeout?.();
    this.#disconnect(seat)?.end({ type: "goodbye", ...replaced });
    this.#connect(seat, hello, link);
    this.returned.emit(seat.player);
  }

  #connect(seat: Seat, hello: Hello, link: Link): void {
    const { clock, broadcast, message } = this.#options;
    seat.clientKey = hello.clientKey;
    seat.connection = new Connection(link, clock, {
      message: (received, connection) => message(seat, received, connection),
      leave: () => this.#end(seat, "left", { reason: "left", message: "You left" }),
      misbehaved: (reason) => this.#kick(seat, reason),
      dropped: () => this.#drop(seat),
      wake: broadcast.wake,
    });
    broadcast.add(seat.connection, seat.viewer);
  }

  #disconnect(seat: Seat): Connection | undefined {
    const { connection } = seat;
    seat.connection = undefined;
    if (connection) this.#options.broadcast.remove(connection);
    return connection;
  }

  #drop(seat: Seat): void {
    const { clock, place } = this.#options;
    const timeOut = (): void => this.#end(seat, "timed-out", undefined);
    this.#disconnect(seat);
    if (place.seatTimeout === 0) {
      timeOut();
      return;
    }
    seat.cancelTimeout = clock.after(place.seatTimeout, timeOut);
    this.dropped.emit(seat.player);
  }

  readonly #kick = (seat: Seat, message = "You were removed from the server"): void => {
    this.#end(seat, "kicked", { reason: "kicked", message: String(message).slice(0, limits.kickCharacters) });
  };

  #withdraw(playerId: string): void {
    const promised = this.#promised.get(playerId);
    if (!promised) return;
    promised.cancelTimeout();
    this.#promised.delete(playerId);
    this.#options.seatEnded(promised.offer);
  }

  #endAnySeat(playerId: string, reason: LeaveReason, goodbye: Omit<Goodbye, "type">): void {
    const seat = this.#seats.get(playerId);
    if (seat) this.#end(seat, reason, goodbye);
    else this.#withdraw(playerId);
  }

  #end(seat: Seat, reason: LeaveReason, goodbye: Omit<Goodbye, "type"> | undefined): void {
    // A script may keep a player object, and kick it after that player has left and joined again.
    if (this.#seats.get(seat.offer.playerId) !== seat) return;
    this.#seats.delete(seat.offer.playerId);
    seat.cancelTimeout?.();
    // The catalog hears before the client does, so that a quick second Play finds the seat free.
    this.#options.seatEnded(seat.offer);
    const connection = this.#disconnect(seat);
    if (goodbye)
      connection?.end({ type: "goodbye", ...goodbye }, this.#options.broadcast.lastPatch(seat.viewer));
    this.left.emit(seat.player, reason);
    seat.viewer.remove();
  }
}
