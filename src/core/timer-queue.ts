import type { Cancel } from "./clock.ts";

export interface Timer {
  readonly dueAt: number;
  readonly callback: () => void;
}

/** Timers in order of time, in any one unit. Of two that are due together, the one added first comes first. */
export class TimerQueue {
  // The next one is last.
  readonly #timers: Timer[] = [];

  get size(): number {
    return this.#timers.length;
  }

  add(dueAt: number, callback: () => void): Cancel {
    const timer = { dueAt, callback };
    this.#timers.splice(this.#firstDueBy(dueAt), 0, timer);
    return () => {
      const index = this.#timers.indexOf(timer, this.#firstDueBy(dueAt));
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  /** Removes and gives the next timer, if it is due by `time`. */
  takeDueBy(time: number): Timer | undefined {
    const next = this.#timers.at(-1);
    return next && next.dueAt <= time ? this.#timers.pop() : undefined;
  }

  #firstDueBy(time: number): number {
    let low = 0;
    let high = this.#timers.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#timers[middle] as Timer).dueAt > time) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
