import type { Clock } from "../core/clock.ts";
import { limits } from "../core/limits.ts";
import type { Log } from "../core/log.ts";
import type { ErrorReporter } from "../core/signal.ts";

interface Site {
  loggedAt: number;
  unlogged: number;
}

/** Logs what a server's script throws. A line that throws on every tick is logged now and then, with a count. */
export class ScriptErrors {
  readonly #clock: Clock;
  readonly #log: Log;
  readonly #explain: (thrown: unknown) => string;
  readonly #sites = new Map<string, Site>();

  constructor(clock: Clock, log: Log, explain: (thrown: unknown) => string) {
    this.#clock = clock;
    this.#log = log;
    this.#explain = explain;
  }

  /** @param culprit What ran the code, as the subject of a sentence. */
  report(culprit: string, thrown: unknown): void {
    const key = culprit + framesOf(thrown);
    const now = this.#clock.now();
    const site = this.#sites.get(key);
    if (site && now - site.loggedAt < limits.repeatedErrorSeconds) {
      site.unlogged++;
      return;
    }
    this.#sites.set(key, { loggedAt: now, unlogged: 0 });
    const repeats = site?.unlogged ? { repeats: site.unlogged } : {};
    this.#log.error({ ...repeats, stack: this.#explain(thrown) }, `${culprit} threw`);
  }

  reporter(culprit: string): ErrorReporter {
    return (thrown) => this.report(culprit, thrown);
  }
}

// The message is left out because it may quote a player, who could then make every error look new.
function framesOf(thrown: unknown): string {
  if (!(thrown instanceof Error) || typeof thrown.stack !== "string") return "";
  return thrown.stack.replace(thrown.message, "");
}
