import { hasCode, PlayhallError, toFailure } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { describeValue, storableToJson } from "../core/storable.ts";
import type { Reservation, ServerSpec, TeleportTarget } from "../protocol/fleet-api.ts";
import type { PlayerSelection } from "./api.ts";
import type { RunnablePlace, ServerContext } from "./context.ts";
import type { Roster } from "./roster.ts";
import type { Seat } from "./seat.ts";
import { playerIds } from "./selection.ts";

/** Teleports and reservations. Arguments are checked before anything else, so `serve` finds the same mistakes. */
export class Travel {
  readonly #spec: ServerSpec;
  readonly #place: RunnablePlace;
  readonly #context: ServerContext;
  readonly #roster: Roster;

  constructor(spec: ServerSpec, place: RunnablePlace, context: ServerContext, roster: Roster) {
    this.#spec = spec;
    this.#place = place;
    this.#context = context;
    this.#roster = roster;
  }

  async reserve(placeId: string): Promise<Reservation> {
    this.#checkPlace(placeId);
    this.#requireFleet("fleet.reserve");
    return this.#context.catalog.reserve(this.#spec.gameId, placeId);
  }

  async teleport(players: PlayerSelection, requested: TeleportTarget, data: unknown): Promise<void> {
    const seats = this.#seatsOf(players);
    const target = this.#checkTarget(requested);
    const dataJson =
      data === undefined ? undefined : storableToJson(data, "The teleport's data", limits.teleportDataBytes);
    this.#requireFleet("teleport");
    try {
      const offers = seats.map((seat) => seat.offer);
      await this.#context.catalog.teleport({ from: this.#spec, seats: offers, target, dataJson });
    } catch (error) {
      if (hasCode(error, "missing-place")) {
        for (const seat of seats) seat.connection?.queue({ type: "notice", ...toFailure(error) });
      }
      // A new error, so that its stack leads to the script's `await` rather than into the catalog.
      const { code, message } = toFailure(error);
      throw new PlayhallError(code, message);
    }
  }

  #seatsOf(players: PlayerSelection): Seat[] {
    const ids = [...playerIds(players)];
    if (ids.length === 0) throw new PlayhallError("invalid-argument", "A teleport needs at least one player");
    return ids.map((id) => {
      const seat = this.#roster.seats.get(id);
      if (!seat) throw new PlayhallError("player-left", `Player ${describeValue(id)} is not on this server`);
      return seat;
    });
  }

  #checkTarget(target: TeleportTarget): TeleportTarget {
    if (typeof target === "string") return this.#checkPlace(target);
    const { server, code, place } = (target ?? {}) as Record<string, unknown>;
    if (typeof server === "string" && code === undefined) {
      if (server === this.#spec.id) throw sameServer();
      return { server };
    }
    if (typeof code === "string" && typeof place === "string") {
      if (code === this.#spec.reservedCode) throw sameServer();
      return { code, place: this.#checkPlace(place) };
    }
    const hint = target instanceof Promise ? " (await it first)" : "";
    throw new PlayhallError(
      "invalid-argument",
      `A teleport's target is a place id, a reservation or { server: id }, not ${describeValue(target)}${hint}`,
    );
  }

  #checkPlace(placeId: string): string {
    const { gameId, places } = this.#place;
    if (places.includes(placeId)) return placeId;
    throw new PlayhallError(
      "unknown-place",
      `The game "${gameId}" has no place ${describeValue(placeId)} (its places: ${places.join(", ")})`,
    );
  }

  #requireFleet(call: string): void {
    if (this.#context.fleet) return;
    throw new PlayhallError(
      "needs-fleet",
      `${call} needs a fleet; run the game with "playhall fleet" or "playhall dev" rather than "playhall serve"`,
    );
  }
}

function sameServer(): PlayhallError {
  return new PlayhallError("same-server", "The teleport's target is this same server");
}
