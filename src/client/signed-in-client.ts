import { hasCode, messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { Emitter } from "../core/signal.ts";
import { type End, leftEnd, movedEnd } from "../protocol/notes.ts";
import type { Directions, GameSummary, SignIn } from "../protocol/player-api.ts";
import type { Client, ConnectOptions, Destination, Place } from "./api.ts";
import type { CatalogClient } from "./catalog-client.ts";
import { JoinedPlace } from "./joined-place.ts";
import { type Entry, Navigator } from "./navigator.ts";
import type { Platform } from "./platform.ts";

interface Stay {
  readonly place: JoinedPlace;
  readonly directions: Directions;
}

/** A reconnect or a move that is under way. */
interface Journey {
  readonly controller: AbortController;
  readonly finished: Promise<void>;
}

/** Keeps a player in their place: through drops, and from one server to the next. */
export class SignedInClient implements Client {
  readonly playerId: string;
  readonly name: string;
  readonly token: string;
  readonly moving: Emitter<[Destination]>;
  readonly moved: Emitter<[Place]>;
  readonly disconnected: Emitter<[End]>;

  readonly #catalog: CatalogClient;
  readonly #platform: Platform;
  readonly #navigator: Navigator;
  readonly #prepare: ConnectOptions["prepare"];
  readonly #lifetime = new AbortController();
  #stay: Stay | undefined;
  #journey: Journey | undefined;
  #leaving: Promise<void> | undefined;
  #lastPlay: Promise<unknown> = Promise.resolve();

  constructor(
    { player, token }: SignIn,
    catalog: CatalogClient,
    platform: Platform,
    options: ConnectOptions,
  ) {
    this.playerId = player.id;
    this.name = player.name;
    this.token = token;
    this.moving = new Emitter(platform.report);
    this.moved = new Emitter(platform.report);
    this.disconnected = new Emitter(platform.report);
    this.#catalog = catalog;
    this.#platform = platform;
    this.#navigator = new Navigator(catalog, token, platform);
    this.#prepare = options.prepare;
  }

  get place(): Place | undefined {
    return this.#stay?.place;
  }

  games(): Promise<GameSummary[]> {
    return this.#catalog.games();
  }

  play(gameId?: string): Promise<Place> {
    // One at a time, so that a double click on Play makes one connection.
    const playing = this.#lastPlay.then(() => this.#play(gameId));
    this.#lastPlay = playing.catch(() => {});
    return playing;
  }

  async close(): Promise<void> {
    this.#lifetime.abort(new PlayhallError("client-closed", "The client was closed"));
    await Promise.all([this.#stay?.place.leave(), this.#leaving]);
  }

  async #play(gameId: string | undefined): Promise<Place> {
    await this.#leaving;
    const isCurrentGame = (): boolean => gameId === undefined || gameId === this.#stay?.directions.gameId;
    while (this.#journey && isCurrentGame()) await this.#journey.finished;
    if (this.#stay && isCurrentGame()) return this.#stay.place;

    // The current place is left only once the catalog has agreed, so a mistyped id costs nothing.
    const beforeEntering = async ({ placeId, build }: Directions): Promise<void> => {
      await Promise.all([this.#stay?.place.leave(), this.#prepare?.({ placeId, build })]);
    };
    const stay = this.#begin(await this.#navigator.play(gameId, beforeEntering, this.#lifetime.signal));
    const { end } = stay.place;
    if (end && end.reason !== "moved")
      throw new PlayhallError(end.reason === "kicked" ? "kicked" : "server-closed", end.message);
    this.#adopt(stay);
    return stay.place;
  }

  readonly #leaveFromAfar = async (place: JoinedPlace): Promise<void> => {
    if (this.#stay?.place !== place) return;
    this.#leaving = this.#navigator.giveUpSeat(this.#stay.directions.gameId);
    this.#disconnect(leftEnd);
    await this.#leaving;
  };

  #begin({ directions, welcome, channel }: Entry): Stay {
    try {
      const visitor = {
        playerId: this.playerId,
        platform: this.#platform,
        leaveFromAfar: this.#leaveFromAfar,
      };
      return { place: new JoinedPlace(welcome, channel, visitor), directions };
    } catch (error) {
      void channel.leave();
      throw error;
    }
  }

  #adopt(stay: Stay, announce?: () => void): void {
    const { place } = stay;
    this.#stay = stay;
    announce?.();
    const react = (): void => {
      if (this.#stay !== stay) return;
      if (!place.end) this.#setOut(stay, place.returnWithin);
      else if (place.end.reason !== "moved") this.#disconnect(place.end);
      else if (!this.#journey) this.#setOut(stay, limits.arrivalSeconds);
    };
    place.dropped.on(react);
    place.ended.on(react);
    if (place.status !== "connected") react();
  }

  #disconnect({ reason, message }: End): void {
    const stay = this.#stay;
    if (!stay) return;
    this.#stay = undefined;
    this.#journey?.controller.abort();
    this.#journey = undefined;
    stay.place.finish({ reason, message });
    this.disconnected.emit({ reason, message });
  }

  #setOut(from: Stay, seconds: number): void {
    const controller = new AbortController();
    const finished = this.#travel(from, seconds, controller.signal).catch((error) => {
      if (controller.signal.aborted) return;
      // The game's own `prepare` failed. Play would otherwise lead straight back to the same failure.
      if (!(error instanceof PlayhallError))
        this.#leaving = this.#navigator.giveUpSeat(from.directions.gameId);
      this.#disconnect(endAfter(error));
    });
    this.#journey = { controller, finished };
  }

  async #travel(from: Stay, seconds: number, signal: AbortSignal): Promise<void> {
    // A player who was teleported while offline learns of it here, from where their seat now is.
    const isReturn = ({ stay }: Directions): boolean => !from.place.end && stay === from.directions.stay;
    let isAnnounced = false;
    const announce = (placeId: string): void => {
      if (isAnnounced) return;
      isAnnounced = true;
      from.place.finish(movedEnd);
      this.moving.emit({ placeId });
    };
    const beforeEntering = async (directions: Directions): Promise<void> => {
      if (isReturn(directions)) return;
      announce(directions.placeId);
      await this.#prepare?.({ placeId: directions.placeId, build: directions.build });
    };

    // A `moving` handler may press Play, which must find this journey recorded.
    await Promise.resolve();
    if (!signal.aborted && from.place.end?.placeId !== undefined) announce(from.place.end.placeId);
    const entry = await this.#navigator.goToSeat(from.directions, seconds, beforeEntering, signal);
    this.#journey = undefined;
    if (isReturn(entry.directions)) {
      from.place.resume(entry.welcome, entry.channel);
    } else {
      const stay = this.#begin(entry);
      this.#adopt(stay, () => this.moved.emit(stay.place));
    }
  }
}

function endAfter(error: unknown): End {
  const message = messageOf(error);
  if (hasCode(error, "replaced")) return { reason: "replaced", message };
  return { reason: hasCode(error, "server-closed") ? "closed" : "lost", message };
}
