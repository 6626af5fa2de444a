import { type Clock, sleep } from "../core/clock.ts";
import { PlayhallError } from "../core/errors.ts";
import type { Random } from "../core/random.ts";
import { TokenBucket } from "../core/token-bucket.ts";
import { type GameListing, newServerId, type ServerSpec } from "../protocol/fleet-api.ts";

export interface ServerLife {
  readonly started: Promise<void>;
  readonly closing: Promise<void>;
  readonly closed: Promise<void>;
}

interface Launcher {
  readonly games: readonly GameListing[];
  launch(spec: ServerSpec): ServerLife;
}

/** The one server of `serve`. When it closes, a fresh one follows. */
export class SoleServer {
  readonly #fleet: Launcher;
  readonly #clock: Clock;
  readonly #random: Random;
  // A script that closes its server at once must not spin.
  readonly #restarts = new TokenBucket(1, 10);
  #current: Promise<ServerSpec> | undefined;

  constructor(fleet: Launcher, { clock, random }: { clock: Clock; random: Random }) {
    this.#fleet = fleet;
    this.#clock = clock;
    this.#random = random;
  }

  /** The open server. While one is closing, this waits for the next. */
  current(): Promise<ServerSpec> {
    return this.#current ?? this.#expect(this.#start());
  }

  #expect(next: Promise<ServerSpec>): Promise<ServerSpec> {
    this.#current = next;
    // The failure is in the log. The next Play tries again.
    next.catch(() => {
      this.#current = undefined;
    });
    return next;
  }

  async #start(): Promise<ServerSpec> {
    const [game] = this.#fleet.games;
    const [place] = game?.places ?? [];
    if (!game || !place) throw new PlayhallError("missing-place", "There is no place to serve");
    const spec = { id: newServerId(this.#random), gameId: game.id, placeId: place.id };
    const { started, closing, closed } = this.#fleet.launch(spec);
    await started;
    void closing.then(() => void this.#expect(this.#follow(closed)));
    return spec;
  }

  async #follow(closed: Promise<void>): Promise<ServerSpec> {
    await closed;
    if (!this.#restarts.take(1, this.#clock.now())) await sleep(this.#clock, 1);
    return this.#start();
  }
}
