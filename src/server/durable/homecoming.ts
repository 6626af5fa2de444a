import type { Cancel, Clock } from "../../core/clock.ts";
import { defer } from "../../core/deferred.ts";
import { limits } from "../../core/limits.ts";
import type { Roster } from "../roster.ts";

export interface HomecomingOptions {
  readonly roster: Roster;
  readonly clock: Clock;
  readonly resumeTimeout: number;
  /** Whether the clock waits for a first player. After a move it does not, as nobody has been away. */
  readonly isUnattended: boolean;
  onOver(): void;
  onAbandoned(): void;
}

/** A restored server's wait for its players: until one is back, and then a few seconds for the others. */
export class Homecoming {
  readonly #options: HomecomingOptions;
  readonly #ended = defer();
  #stage: "unattended" | "gathering" | "ended" = "unattended";
  #cancelTimer: Cancel;

  constructor(options: HomecomingOptions) {
    this.#options = options;
    this.#cancelTimer = options.clock.after(options.resumeTimeout, options.onAbandoned);
    if (!options.isUnattended) this.attend();
  }

  get isUnattended(): boolean {
    return this.#stage === "unattended";
  }

  get ended(): Promise<void> {
    return this.#ended.promise;
  }

  /** A player has come. */
  attend(): void {
    if (this.#stage === "unattended") {
      this.#stage = "gathering";
      this.#cancelTimer();
      this.#cancelTimer = this.#options.clock.after(limits.stragglerSeconds, () => this.#finish());
    }
    this.review();
  }

  /** Somebody who was awaited may no longer be. */
  review(): void {
    if (this.#stage !== "gathering") return;
    for (const seat of this.#options.roster.seats.values()) if (seat.isAwaited) return;
    this.#finish();
  }

  /** Gives up the wait and starts nothing. */
  cancel(): void {
    if (this.#stage === "gathering") this.#stage = "ended";
    this.#cancelTimer();
    this.#ended.resolve();
  }

  #finish(): void {
    this.cancel();
    this.#options.onOver();
  }
}
