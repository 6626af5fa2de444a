import { type Cancel, type Clock, checkSeconds } from "../core/clock.ts";
import { contain, type ErrorReporter } from "../core/signal.ts";

const shortestIntervalSeconds = 0.001;

/** A script's timers on the real clock. They end with their server, and one that throws harms nothing else. */
export class Timers {
  readonly #clock: Clock;
  readonly #report: ErrorReporter;
  readonly #running = new Set<Cancel>();
  #stopped = false;

  constructor(clock: Clock, report: ErrorReporter) {
    this.#clock = clock;
    this.#report = report;
  }

  after(seconds: number, handler: () => unknown): Cancel {
    checkSeconds(seconds);
    if (this.#stopped) return () => {};
    const cancelTimer = this.#clock.after(seconds, () => {
      this.#running.delete(cancelTimer);
      contain(this.#report, handler);
    });
    this.#running.add(cancelTimer);
    return () => {
      this.#running.delete(cancelTimer);
      cancelTimer();
    };
  }

  every(seconds: number, handler: () => unknown): Cancel {
    checkSeconds(seconds);
    const interval = Math.max(seconds, shortestIntervalSeconds);
    let dueAt = this.#clock.now() + interval;
    const run = (): unknown => {
      const now = this.#clock.now();
      dueAt = dueAt + interval > now ? dueAt + interval : now + interval;
      cancel = this.after(dueAt - now, run);
      return handler();
    };
    let cancel = this.after(interval, run);
    return () => cancel();
  }

  stop(): void {
    this.#stopped = true;
    for (const cancel of this.#running) cancel();
    this.#running.clear();
  }
}

/** As much of Node's `Timeout` as scripts use. */
class TimerHandle {
  readonly #start: () => Cancel;
  #cancel: Cancel;

  constructor(start: () => Cancel) {
    this.#start = start;
    this.#cancel = start();
  }

  close(): this {
    this.#cancel();
    return this;
  }

  refresh(): this {
    this.#cancel();
    this.#cancel = this.#start();
    return this;
  }

  ref(): this {
    return this;
  }

  unref(): this {
    return this;
  }
}

type SetTimer = (handler: (...args: unknown[]) => unknown, ms?: number, ...args: unknown[]) => object;
type ClearTimer = (handle: unknown) => void;

export type TimerGlobals = Record<"setTimeout" | "setInterval", SetTimer> &
  Record<"clearTimeout" | "clearInterval", ClearTimer>;

/** Stand-ins for the standard timer functions, so that an interval in `server.ts` cannot outlive its server. */
export function timerGlobals(timers: Timers): TimerGlobals {
  const setter =
    (kind: "after" | "every"): SetTimer =>
    (handler, ms, ...args) => {
      const seconds = Number.isFinite(Number(ms)) ? Math.max(Number(ms), 0) / 1000 : 0;
      return new TimerHandle(() => timers[kind](seconds, () => handler(...args)));
    };
  return {
    setTimeout: setter("after"),
    setInterval: setter("every"),
    clearTimeout: clear,
    clearInterval: clear,
  };
}

function clear(handle: unknown): void {
  if (handle instanceof TimerHandle) handle.close();
  // Timers set in a script's imports are real ones.
  else clearTimeout(handle as number | undefined);
}
