import { PlayhallError } from "../../core/errors.ts";
import { KeyedLock } from "../../core/keyed-lock.ts";
import type { Log } from "../../core/log.ts";
import type { Random } from "../../core/random.ts";
import { describeValue } from "../../core/storable.ts";
import {
  type FleetLink,
  type GameListing,
  newServerId,
  type ServerSpec,
  type Teleport,
  type TeleportTarget,
} from "../../protocol/fleet-api.ts";
import type { Directions, GameSummary, Identity } from "../../protocol/player-api.ts";
import type { Choice, Directory } from "./directory.ts";
import { Placement } from "./placement.ts";
import type { Reservations } from "./reservations.ts";
import type { TicketIssuer } from "./tickets.ts";

export interface SeatingParts {
  readonly fleet: FleetLink;
  readonly directory: Directory;
  readonly reservations: Reservations;
  readonly tickets: TicketIssuer;
  readonly random: Random;
  readonly log: Log;
}

/** Decides where Play and teleports lead, and gives players directions to their seats. */
export class Seating {
  readonly #parts: SeatingParts;
  readonly #placement: Placement;
  readonly #players = new KeyedLock();

  constructor(parts: SeatingParts) {
    this.#parts = parts;
    this.#placement = new Placement(parts.directory, parts.fleet, parts.random, parts.log);
  }

  games(): GameSummary[] {
    return this.#parts.fleet.games.map(({ id, title, description }) => ({ id, title, description }));
  }

  /** Leads to the seat that the player holds in the game, or else to the fullest start server with room. */
  async play(player: Identity, token: string, gameId: string | undefined): Promise<Directions> {
    const { fleet, directory } = this.#parts;
    const game = this.#findGame(gameId);
    if (fleet.soleServer) return this.#directions(await fleet.soleServer());

    const server = await this.#players.run([player.id], async () => {
      const seat = await directory.seatOf(player.id);
      // The server's word that the seat has ended may still be on its way.
      if (seat?.server.gameId === game.id && (await fleet.holds(seat.server.id, seat))) return seat.server;
      return this.#placement.place([player], () => this.#choosePlace(game, game.start, undefined));
    });
    return this.#directions(server, this.#parts.tickets.issue(player, token, server.id));
  }

  /** Rejects with `seat-lost`. */
  async findSeat(player: Identity, token: string, gameId: string): Promise<Directions> {
    const { fleet, directory, tickets } = this.#parts;
    if (fleet.soleServer) return this.#directions(await fleet.soleServer());

    const seat = await this.#players.run([player.id], () => directory.seatOf(player.id));
    if (seat?.server.gameId !== gameId) throw new PlayhallError("seat-lost", "Your seat is no longer held");
    return this.#directions(seat.server, tickets.issue(player, token, seat.server.id));
  }

  async teleport({ from, seats, target, dataJson }: Teleport): Promise<void> {
    const game = this.#findGame(from.gameId);
    const players = seats.map(({ playerId, name }) => ({ id: playerId, name }));
    const departure = { serverId: from.id, seats, arrival: { fromPlace: from.placeId, dataJson } };
    await this.#players.run(
      players.map((player) => player.id),
      async () => {
        // Without this, a second teleport of the same players would start a server only to find them gone.
        await this.#parts.directory.requireTaken(seats);
        await this.#placement.place(players, () => this.#chooseTarget(game, target), departure);
      },
    );
  }

  #findGame(gameId: string | undefined): GameListing {
    const { games } = this.#parts.fleet;
    const game =
      gameId === undefined && games.length === 1 ? games[0] : games.find(({ id }) => id === gameId);
    if (game) return game;
    const problem =
      gameId === undefined ? "Say which game to play" : `There is no game ${describeValue(gameId)}`;
    throw new PlayhallError(
      "unknown-game",
      `${problem} (the games here: ${games.map(({ id }) => id).join(", ")})`,
    );
  }

  #chooseTarget(game: GameListing, target: TeleportTarget): Choice {
    if (typeof target === "string") return this.#choosePlace(game, target, undefined);
    if ("server" in target) return { serverId: target.server, gameId: game.id };
    this.#parts.reservations.check(game.id, target);
    return this.#choosePlace(game, target.place, target.code);
  }

  #choosePlace(game: GameListing, placeId: string, reservedCode: string | undefined): Choice {
    const place = game.places.find(({ id }) => id === placeId);
    if (!place)
      throw new PlayhallError("missing-place", `The game "${game.id}" lacks the place "${placeId}"`);
    const id = newServerId(this.#parts.random);
    return { orStart: { id, gameId: game.id, placeId, reservedCode }, maxPlayers: place.maxPlayers };
  }

  #directions({ id, gameId, placeId }: ServerSpec, ticket?: string): Directions {
    return { gameId, placeId, address: this.#parts.fleet.addressOf(id), ticket };
  }
}
