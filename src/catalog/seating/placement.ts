import { hasCode, messageOf } from "../../core/errors.ts";
import { limits } from "../../core/limits.ts";
import type { Log } from "../../core/log.ts";
import { type Random, randomHex } from "../../core/random.ts";
import type { Arrival, FleetLink, SeatOffer, SeatRef, ServerSpec } from "../../protocol/fleet-api.ts";
import type { Identity } from "../../protocol/player-api.ts";
import type { Choice, Directory, ListedServer, TakenSeat } from "./directory.ts";

/** What makes a placement a teleport. */
export interface Departure {
  readonly saveId: string;
  readonly seats: readonly SeatRef[];
  readonly arrival: Arrival;
}

/**
 * Puts a group on one server, all of them or none:
 *
 * 1. hold seats in the directory, so that groups placed at the same time see each other;
 * 2. start the server if it is new, and have it promise the seats: it has the last word on room;
 * 3. swap the players' old seats for the held ones, in one transaction;
 * 4. tell the old servers.
 *
 * A failure before step 4 leaves the players where they were.
 */
export class Placement {
  readonly #directory: Directory;
  readonly #servers: FleetLink;
  readonly #random: Random;
  readonly #log: Log;

  constructor(directory: Directory, servers: FleetLink, random: Random, log: Log) {
    this.#directory = directory;
    this.#servers = servers;
    this.#random = random;
    this.#log = log;
  }

  /** The caller makes sure that nobody in `players` is being placed already. */
  async place(
    players: readonly Identity[],
    choose: () => Choice,
    departure?: Departure,
  ): Promise<ServerSpec> {
    const avoid = departure ? [departure.saveId] : [];
    for (let attempt = 1; ; attempt++) {
      const offers = players.map(({ id, name }) => ({
        seatId: randomHex(this.#random, 8),
        playerId: id,
        name,
      }));
      const server = await this.#directory.hold(choose(), offers, avoid, departure?.arrival);
      if (server.isStarting) await this.#start(server);
      try {
        const gone = await this.#evict(
          await this.#seat(server, offers, departure),
          departure && server.placeId,
        );
        // Whoever was kicked or left in the last moment is not following, and must not find a seat waiting.
        if (departure)
          await this.#withdraw(
            server,
            offers.filter(({ playerId }) => gone.includes(playerId)),
          );
        return server;
      } catch (error) {
        // The directory was behind the server. With that put right, another server may do.
        if (hasCode(error, "server-closed")) await this.#directory.markClosing(server.id);
        const mayRetry = hasCode(error, "server-closed", "server-full", "timed-out");
        if (!mayRetry || attempt === limits.placementAttempts) throw error;
        avoid.push(server.saveId);
      }
    }
  }

  async #start({ id, saveId, gameId, placeId, reservedCode }: ServerSpec): Promise<void> {
    try {
      await this.#servers.start({ id, saveId, gameId, placeId, reservedCode });
    } catch (error) {
      await this.#directory.remove(id);
      throw error;
    }
  }

  async #seat(
    server: ListedServer,
    offers: SeatOffer[],
    departure: Departure | undefined,
  ): Promise<TakenSeat[]> {
    try {
      await this.#servers.expect(server.saveId, offers, departure?.arrival);
      return await this.#directory.take(server, offers, departure?.seats);
    } catch (error) {
      await this.#withdraw(server, offers);
      throw error;
    }
  }

  async #withdraw(server: ServerSpec, offers: readonly SeatOffer[]): Promise<void> {
    if (offers.length === 0) return;
    await this.#directory.release(offers);
    void this.#tell(server.saveId, offers, undefined);
  }

  /** Resolves to the ids of the players whose seats had already ended. */
  async #evict(former: readonly TakenSeat[], movedTo: string | undefined): Promise<string[]> {
    const evictions = Array.from(new Set(former.map((seat) => seat.server.saveId)), (saveId) => {
      const seats = former.filter((seat) => seat.server.saveId === saveId);
      return this.#tell(
        saveId,
        seats.map(({ seatId, playerId }) => ({ seatId, playerId })),
        movedTo,
      );
    });
    return (await Promise.all(evictions)).flat();
  }

  /** The directory has already decided, so a server that cannot be told changes nothing. */
  async #tell(saveId: string, seats: readonly SeatRef[], movedTo: string | undefined): Promise<string[]> {
    try {
      return await this.#servers.evict(saveId, seats, movedTo);
    } catch (error) {
      this.#log.warn({ save: saveId, error: messageOf(error) }, "A server could not be told to end seats");
      return [];
    }
  }
}
