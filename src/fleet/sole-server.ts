import { type Clock, sleep } from "../core/clock.ts";
import type { Deferred } from "../core/deferred.ts";
import { PlayhallError } from "../core/errors.ts";
import type { Random } from "../core/random.ts";
import { TokenBucket } from "../core/token-bucket.ts";
import { type GameListing, newServer, type ServerSpec } from "../protocol/fleet-api.ts";

interface Life {
  readonly spec: ServerSpec;
  readonly ready: Promise<unknown>;
  readonly closing: Deferred<void>;
  readonly gone: Deferred<void>;
}

type Start = (spec: ServerSpec, maxPlayers: number) => Promise<Life>;

/** The one server of `serve`. When it closes, a fresh one follows. */
export class SoleServer {
  readonly #start: Start;
  readonly #fleet: { readonly games: readonly GameListing[] };
  readonly #clock: Clock;
  readonly #random: Random;
  // A script that closes its server at once must not spin.
  readonly #restarts = new TokenBucket(1, 10);
  #current: Promise<ServerSpec> | undefined;

  constructor(
    start: Start,
    fleet: { readonly games: readonly GameListing[] },
    { clock, random }: { clock: Clock; random: Random },
  ) {
    this.#start = start;
    this.#fleet = fleet;
    this.#clock = clock;
    this.#random = random;
  }

  get isVacant(): boolean {
    return this.#current === undefined;
  }

  /** The open server. While one is closing, this waits for the next. */
  current(): Promise<ServerSpec> {
    return this.#current ?? this.#expect(this.#startFresh());
  }

  /** Takes a server that is being restored as the one. If that fails, a fresh one starts. */
  adopt(life: Life): void {
    void this.#expect(this.#follow(life).catch(() => this.#startFresh()));
  }

  #expect(next: Promise<ServerSpec>): Promise<ServerSpec> {
    this.#current = next;
    // The failure is in the log. The next Play tries again.
    next.catch(() => {
      this.#current = undefined;
    });
    return next;
  }

  async #startFresh(): Promise<ServerSpec> {
    const [game] = this.#fleet.games;
    const [place] = game?.places ?? [];
    if (!game || !place) throw new PlayhallError("missing-place", "There is no place to serve");
    return this.#follow(await this.#start(newServer(this.#random, game.id, place.id), place.maxPlayers));
  }

  async #follow({ spec, ready, closing, gone }: Life): Promise<ServerSpec> {
    await ready;
    void closing.promise.then(() => void this.#expect(this.#succeed(gone.promise)));
    return spec;
  }

  async #succeed(gone: Promise<void>): Promise<ServerSpec> {
    await gone;
    if (!this.#restarts.take(1, this.#clock.now())) await sleep(this.#clock, 1);
    return this.#startFresh();
  }
}
