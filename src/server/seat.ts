import type { Cancel } from "../core/clock.ts";
import type { Arrival, SeatOffer } from "../protocol/fleet-api.ts";
import type { View, Viewer } from "../state/index.ts";
import type { Player } from "./api.ts";
import type { Connection } from "./connection.ts";

/** A seat that the catalog promised to a player who has not connected yet. */
export interface PromisedSeat {
  readonly offer: SeatOffer;
  readonly arrival: Arrival | undefined;
  readonly cancelTimeout: Cancel;
}

/** The seat of a player who has joined. */
export class Seat {
  readonly offer: SeatOffer;
  readonly viewer: Viewer;
  readonly player: Player;
  /** Undefined while the player is dropped. */
  connection: Connection | undefined;
  /** Which of the player's clients was last admitted. */
  clientKey = "";
  cancelTimeout: Cancel | undefined;

  constructor(offer: SeatOffer, viewer: Viewer, kick: (seat: Seat, message?: string) => void) {
    this.offer = offer;
    this.viewer = viewer;
    this.player = new SeatedPlayer(this, kick);
  }
}

/** What scripts see of a seat. Logging or serializing it shows nothing but who the player is. */
class SeatedPlayer implements Player {
  readonly id: string;
  readonly name: string;
  readonly partyId: string | undefined;
  readonly #seat: Seat;
  readonly #kick: (seat: Seat, message?: string) => void;

  constructor(seat: Seat, kick: (seat: Seat, message?: string) => void) {
    this.id = seat.offer.playerId;
    this.name = seat.offer.name;
    this.#seat = seat;
    this.#kick = kick;
  }

  get connected(): boolean {
    return this.#seat.connection !== undefined;
  }

  get view(): View {
    return this.#seat.viewer.view;
  }

  kick(message?: string): void {
    this.#kick(this.#seat, message);
  }
}
