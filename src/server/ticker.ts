import type { Cancel, Clock } from "../core/clock.ts";

export interface Tickable {
  /** Runs what is due up to the ticker's tick of this number. Returns whether it wants more. */
  tick(number: number): boolean;
}

interface Cadence {
  readonly rate: number;
  readonly members: Set<Tickable>;
  lastTick: number;
  cancel: Cancel | undefined;
}

// Keeps rounding from putting a timer that fired exactly on time just before its tick.
const toleranceTicks = 1e-6;

/** Ticks all servers of one rate from one timer, and sets no timer for servers with nothing to do. */
export class Ticker {
  readonly #clock: Clock;
  readonly #cadences = new Map<number, Cadence>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(member: Tickable, rate: number): void {
    let cadence = this.#cadences.get(rate);
    if (!cadence) {
      cadence = { rate, members: new Set(), lastTick: this.currentTick(rate), cancel: undefined };
      this.#cadences.set(rate, cadence);
      this.#schedule(cadence);
    }
    cadence.members.add(member);
  }

  remove(member: Tickable, rate: number): void {
    const cadence = this.#cadences.get(rate);
    if (!cadence?.members.delete(member) || cadence.members.size > 0) return;
    cadence.cancel?.();
    this.#cadences.delete(rate);
  }

  currentTick(rate: number): number {
    return Math.floor(this.#clock.now() * rate + toleranceTicks);
  }

  // Ticks lie on a fixed grid, so a late timer never shifts the ones after it.
  #schedule(cadence: Cadence): void {
    const dueAt = (cadence.lastTick + 1) / cadence.rate;
    cadence.cancel = this.#clock.after(dueAt - this.#clock.now(), () => this.#run(cadence));
  }

  #run(cadence: Cadence): void {
    const tick = this.currentTick(cadence.rate);
    const isEarly = tick === cadence.lastTick;
    cadence.lastTick = tick;
    this.#schedule(cadence);
    if (isEarly) return;
    for (const member of cadence.members) {
      if (!member.tick(tick)) this.remove(member, cadence.rate);
    }
  }
}
