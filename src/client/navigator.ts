import { hasCode, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { randomHex } from "../core/random.ts";
import { protocolVersion, type Welcome } from "../protocol/notes.ts";
import type { Directions } from "../protocol/player-api.ts";
import type { CatalogClient } from "./catalog-client.ts";
import { Channel } from "./channel.ts";
import type { Platform } from "./platform.ts";
import { isPassing, retry } from "./retry.ts";

/** An admitted connection, and how it was found. */
export interface Entry {
  readonly directions: Directions;
  readonly welcome: Welcome;
  readonly channel: Channel;
}

/** Runs after the catalog has given directions and before they are followed. */
export type BeforeEntering = (directions: Directions) => Promise<void>;

/** Gets a player onto a server. Play, a move and a reconnect are all the same: ask the catalog, then dial. */
export class Navigator {
  readonly #catalog: CatalogClient;
  readonly #token: string;
  readonly #platform: Platform;
  readonly #clientKey: string;

  constructor(catalog: CatalogClient, token: string, platform: Platform) {
    this.#catalog = catalog;
    this.#token = token;
    this.#platform = platform;
    this.#clientKey = randomHex(platform.random, 8);
  }

  /** Finds a seat. If its server closes before the player gets there, finds another. */
  play(gameId: string | undefined, beforeEntering: BeforeEntering, signal: AbortSignal): Promise<Entry> {
    let hadDirections = false;
    return retry(
      this.#platform,
      signal,
      async () => {
        hadDirections = false;
        const directions = await this.#catalog.play(this.#token, gameId, signal);
        await beforeEntering(directions);
        hadDirections = true;
        return this.#enter(directions, false, signal);
      },
      (error, failures) =>
        hadDirections &&
        failures < limits.placementAttempts &&
        (isPassing(error) || hasCode(error, "server-closed", "seat-lost")),
    );
  }

  /** Goes to the seat that the player has, wherever it now is, trying for up to `seconds`. */
  goToSeat(
    last: Directions,
    seconds: number,
    beforeEntering: BeforeEntering,
    signal: AbortSignal,
  ): Promise<Entry> {
    const { clock } = this.#platform;
    const deadline = clock.now() + seconds;
    return retry(
      this.#platform,
      signal,
      async () => {
        const directions = await this.#catalog.findSeat(this.#token, last, signal);
        await beforeEntering(directions);
        return this.#enter(directions, true, signal);
      },
      (error) => isPassing(error) && clock.now() < deadline,
    );
  }

  /** Never rejects: a seat that cannot be given up lapses by itself. */
  async giveUpSeat(gameId: string): Promise<void> {
    await this.#catalog.giveUpSeat(this.#token, gameId, this.#clientKey).catch(() => {});
  }

  async #enter(directions: Directions, automatic: boolean, signal: AbortSignal): Promise<Entry> {
    signal.throwIfAborted();
    const { clock, dial } = this.#platform;
    const channel = new Channel(
      dial(new URL(directions.address, this.#catalog.url)),
      {
        type: "hello",
        protocol: protocolVersion,
        token: this.#token,
        ticket: directions.ticket,
        clientKey: this.#clientKey,
        automatic,
      },
      clock,
    );
    // The hello is already on its way, so the seat is given up rather than left to time out.
    const leave = (): void => void channel.leave();
    signal.addEventListener("abort", leave);
    try {
      const welcome = await channel.welcomed;
      if (signal.aborted) throw new PlayhallError("client-closed", "The client was closed");
      return { directions, welcome, channel };
    } finally {
      signal.removeEventListener("abort", leave);
    }
  }
}
