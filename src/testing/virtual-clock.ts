import { setImmediate as settle } from "node:timers/promises";
import type { Cancel, Clock } from "../core/clock.ts";
import { PlayhallError } from "../core/errors.ts";

interface Timer {
  readonly dueMicroseconds: number;
  readonly callback: () => void;
}

const startEpochSeconds = Date.UTC(2030, 0, 1) / 1000;

// Whole microseconds, so that twenty steps of 0.05 s make exactly one second.
const toMicroseconds = (seconds: number): number => Math.max(0, Math.ceil(seconds * 1e6 - 1e-3));

/** A clock that moves only when told to. Between any two timers, all promises that can settle do. */
export class VirtualClock implements Clock {
  #microseconds = 0;
  // The next one to fire is last. Of two that are due together, the one set first fires first.
  readonly #timers: Timer[] = [];

  /** How many timers are set. */
  get timerCount(): number {
    return this.#timers.length;
  }

  now(): number {
    return this.#microseconds / 1e6;
  }

  epochTime(): number {
    return startEpochSeconds + this.now();
  }

  after(seconds: number, callback: () => void): Cancel {
    const timer = { dueMicroseconds: this.#microseconds + toMicroseconds(seconds), callback };
    this.#timers.splice(this.#firstDueBy(timer.dueMicroseconds), 0, timer);
    return () => {
      const index = this.#timers.indexOf(timer, this.#firstDueBy(timer.dueMicroseconds));
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  /** Moves on by `seconds`, or less if `isDone` turns true first. Resolves to whether it did. */
  async advance(seconds: number, isDone: () => boolean = () => false): Promise<boolean> {
    if (!(Number.isFinite(seconds) && seconds >= 0)) {
      throw new PlayhallError("invalid-argument", `Time moves by 0 or more seconds, not ${seconds}`);
    }
    const end = this.#microseconds + toMicroseconds(seconds);
    for (await settle(); !isDone(); await settle()) {
      const timer = this.#timers.at(-1);
      if (!timer || timer.dueMicroseconds > end) {
        this.#microseconds = Math.max(this.#microseconds, end);
        return false;
      }
      this.#timers.pop();
      this.#microseconds = Math.max(this.#microseconds, timer.dueMicroseconds);
      timer.callback();
    }
    return true;
  }

  /** Moves the time on and fires nothing, as when a process is kept from running. */
  jump(seconds: number): void {
    this.#microseconds += toMicroseconds(seconds);
  }

  #firstDueBy(dueMicroseconds: number): number {
    let low = 0;
    let high = this.#timers.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#timers[middle] as Timer).dueMicroseconds > dueMicroseconds) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
