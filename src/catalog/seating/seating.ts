import { hasCode, PlayhallError } from "../../core/errors.ts";
import { KeyedLock } from "../../core/keyed-lock.ts";
import type { Log } from "../../core/log.ts";
import type { Random } from "../../core/random.ts";
import { describeValue } from "../../core/storable.ts";
import {
  type FleetLink,
  type GameListing,
  newServer,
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

export interface Caller {
  readonly player: Identity;
  readonly token: string;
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
  async play(caller: Caller, gameId: string | undefined): Promise<Directions> {
    const { fleet, directory } = this.#parts;
    const { player } = caller;
    const game = this.#findGame(gameId);
    if (fleet.soleServer) return this.#directions(await fleet.soleServer(), undefined);

    const server = await this.#players.run([player.id], async () => {
      const seat = await directory.seatOf(player.id);
      // The server's word that the seat has ended may still be on its way.
      if (seat?.server.gameId === game.id && (await fleet.holds(seat.server.saveId, seat)))
        return seat.server;
      return this.#placement.place([player], () => this.#choosePlace(game, game.start, undefined, 1));
    });
    return this.#directions(server, caller);
  }

  /** Rejects with `seat-lost`. */
  async findSeat(caller: Caller, gameId: string, stay: string | undefined): Promise<Directions> {
    const { soleServer } = this.#parts.fleet;
    const server = await this.#serverOf(caller.player, gameId);
    try {
      // Under `serve` there are no teleports, so another server means that the player's own has closed.
      if (server && !(soleServer && stay !== undefined && stay !== server.saveId)) {
        return await this.#directions(server, soleServer ? undefined : caller);
      }
    } catch (error) {
      if (!hasCode(error, "server-closed")) throw error;
    }
    throw new PlayhallError("seat-lost", "Your seat is no longer held");
  }

  /** For a client that has no connection over which to leave. */
  async giveUpSeat(player: Identity, gameId: string, clientKey: string): Promise<void> {
    const server = await this.#serverOf(player, gameId);
    if (server) await this.#parts.fleet.giveUp(server.saveId, player.id, clientKey);
  }

  async teleport({ from, seats, target, dataJson }: Teleport): Promise<void> {
    const game = this.#findGame(from.gameId);
    const players = seats.map(({ playerId, name }) => ({ id: playerId, name }));
    const departure = { saveId: from.saveId, seats, arrival: { fromPlace: from.placeId, dataJson } };
    await this.#players.run(
      players.map((player) => player.id),
      async () => {
        // Without this, a second teleport of the same players would start a server only to find them gone.
        await this.#parts.directory.requireTaken(seats);
        await this.#placement.place(
          players,
          () => this.#chooseTarget(game, from, target, players.length),
          departure,
        );
      },
    );
  }

  async #serverOf(player: Identity, gameId: string): Promise<ServerSpec | undefined> {
    const { fleet, directory } = this.#parts;
    if (fleet.soleServer) return fleet.soleServer();
    const seat = await this.#players.run([player.id], () => directory.seatOf(player.id));
    return seat?.server.gameId === gameId ? seat.server : undefined;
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

  #chooseTarget(game: GameListing, from: ServerSpec, target: TeleportTarget, count: number): Choice {
    if (typeof target === "string") return this.#choosePlace(game, target, undefined, count);
    if ("server" in target) return { serverId: target.server, from };
    this.#parts.reservations.check(game.id, target);
    return this.#choosePlace(game, target.place, target.code, count);
  }

  #choosePlace(game: GameListing, placeId: string, reservedCode: string | undefined, count: number): Choice {
    const place = game.places.find(({ id }) => id === placeId);
    if (!place)
      throw new PlayhallError("missing-place", `The game "${game.id}" lacks the place "${placeId}"`);
    const { maxPlayers } = place;
    if (count > maxPlayers) {
      throw new PlayhallError(
        "server-full",
        `${count} players cannot go to "${placeId}", whose maxPlayers is ${maxPlayers}`,
      );
    }
    return { orStart: newServer(this.#parts.random, game.id, placeId, reservedCode), maxPlayers };
  }

  /** With a ticket for `caller`, if there is one. */
  async #directions(
    { saveId, gameId, placeId }: ServerSpec,
    caller: Caller | undefined,
  ): Promise<Directions> {
    const { id, address, build } = await this.#parts.fleet.locate(saveId);
    const ticket = caller && this.#parts.tickets.issue(caller.player, caller.token, id);
    return { gameId, placeId, stay: saveId, build, address, ticket };
  }
}
