import { type Cancel, checkSeconds } from "../core/clock.ts";
import { TimerQueue } from "../core/timer-queue.ts";

// Deadlines are whole microseconds, so that one reached by two different sums is the same deadline.
const microsecond = 1e-6;
const rounded = (seconds: number): number => Math.round(seconds * 1e6) / 1e6;

/** Timers on a server's own time, which stands still while it is paused or down. They fire in ticks. */
export class Timeline {
  readonly #uptime: () => number;
  readonly #onTimer: () => void;
  readonly #timers = new TimerQueue();

  /** @param onTimer Told that there is now something to tick for. */
  constructor(uptime: () => number, onTimer: () => void) {
    this.#uptime = uptime;
    this.#onTimer = onTimer;
  }

  get hasTimers(): boolean {
    return this.#timers.size > 0;
  }

  /** @throws `invalid-argument` */
  deadlineIn(seconds: number): number {
    checkSeconds(seconds);
    return rounded(this.#uptime() + seconds);
  }

  secondsUntil(deadline: number): number {
    return Math.max(0, rounded(deadline - rounded(this.#uptime())));
  }

  /** A deadline that has been reached fires in the next tick, so no chain of timers can hold up this one. */
  at(deadline: number, callback: () => void): Cancel {
    this.#onTimer();
    return this.#timers.add(Math.max(deadline, this.#horizon + microsecond), callback);
  }

  runDue(): void {
    const horizon = this.#horizon;
    for (let timer = this.#timers.takeDueBy(horizon); timer; timer = this.#timers.takeDueBy(horizon))
      timer.callback();
  }

  get #horizon(): number {
    return this.#uptime() + microsecond;
  }
}
