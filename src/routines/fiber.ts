import type { Cancel } from "../core/clock.ts";
import { messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Entry, Journal } from "./journal.ts";
import { cancellation, deliver, failed, isCancellation, type Outcome } from "./outcome.ts";

/** The one value that a routine's generator may yield. */
const suspended = Symbol("suspended");

export type Steps<T> = Generator<unknown, T, unknown>;

export type Ending =
  { readonly how: "returned" | "cancelled" } | { readonly how: "threw"; readonly thrown: unknown };

export interface FiberOwner {
  /** Runs a stretch of the routine's code. */
  enter<T>(stretch: () => T): T;
  report(thrown: unknown): void;
  suspended(): void;
  ended(ending: Ending): void;
}

/**
 * Drives one routine's generator from wait to wait. It is all synchronous, so that a restore can replay a
 * whole routine before anything else happens.
 */
export class Fiber {
  readonly journal: Journal;
  readonly #owner: FiberOwner;
  #generator: Steps<unknown> | undefined;
  #endWait: ((outcome: Outcome) => void) | undefined;
  #stopListening: Cancel | undefined;
  #isCancelRequested = false;
  /** How often the cancellation has been thrown. More than once means that the routine waited while cleaning up. */
  #cancellationsThrown = 0;
  #hasEnded = false;

  constructor(journal: Journal, owner: FiberOwner) {
    this.journal = journal;
    this.#owner = owner;
  }

  get hasEnded(): boolean {
    return this.#hasEnded;
  }

  /** Whether the routine has been thrown its cancellation, and so is cleaning up. */
  get isUnwinding(): boolean {
    return this.#cancellationsThrown > 0;
  }

  start(generator: Steps<unknown>): void {
    this.#generator = generator;
    this.#resume();
  }

  /** Runs the routine up to where it was. @throws `invalid-routine` if it goes another way. */
  replay(generator: Steps<unknown>, hadEnded: boolean): void {
    this.#generator = generator;
    const ending = this.#advance();
    if (ending?.how === "threw" && !hadEnded) {
      this.#owner.report(ending.thrown);
      this.journal.diverge(`it threw "${messageOf(ending.thrown)}"`);
    }
    this.journal.finishReplay();
    if ((ending !== undefined) !== hadEnded) throw this.journal.diverge("it stopped somewhere else");
    this.#hasEnded = hadEnded;
  }

  /** A routine that is running, because it cancelled itself, goes on to its next wait. */
  cancel(): void {
    this.#isCancelRequested = true;
    this.#endWait?.({ isCancelled: true });
  }

  /** Stops the routine where it is, and runs no `finally`. */
  halt(): void {
    this.#stopListening?.();
    this.#endWait = undefined;
    this.#generator = undefined;
  }

  /** Suspends the routine until `listen` ends the wait, unless `entry` already says how it ended. */
  *wait(entry: Entry, listen: (end: (outcome: Outcome) => void) => Cancel): Steps<unknown> {
    if (!entry.outcome && (this.#isCancelRequested || this.isUnwinding))
      entry.outcome = { isCancelled: true };
    if (!entry.outcome) this.#listen(entry, listen);
    if (!entry.outcome) yield suspended;
    const outcome = entry.outcome as Outcome;
    entry.deadlines = undefined;
    return outcome.isCancelled ? yield* this.throwCancellation() : deliver(outcome);
  }

  /** Whether a routine that is cleaning up may pass one more effect without waiting for it. */
  skipsEffect(): boolean {
    return this.isUnwinding && ++this.#cancellationsThrown <= limits.swallowedCancellations;
  }

  *throwCancellation(): Steps<never> {
    // A loop that catches everything would spin for ever. It is left suspended instead.
    while (++this.#cancellationsThrown > limits.swallowedCancellations) yield suspended;
    throw cancellation();
  }

  #listen(entry: Entry, listen: (end: (outcome: Outcome) => void) => Cancel): void {
    let isSuspended = false;
    const end = (outcome: Outcome): void => {
      if (entry.outcome || this.#endWait !== end) return;
      entry.outcome = outcome;
      this.#endWait = undefined;
      if (!isSuspended) return;
      this.#stopListening?.();
      this.#resume();
    };
    this.#endWait = end;
    try {
      this.#stopListening = listen(end);
    } catch (thrown) {
      if (this.journal.isReplaying) this.journal.diverge(`it threw "${messageOf(thrown)}"`);
      end(failed(thrown));
    }
    if (entry.outcome) this.#stopListening?.();
    isSuspended = true;
  }

  #resume(): void {
    const ending = this.#advance();
    this.#hasEnded = ending !== undefined;
    if (ending) this.#owner.ended(ending);
    else this.#owner.suspended();
  }

  /** Undefined if the routine is now waiting. */
  #advance(): Ending | undefined {
    const generator = this.#generator as Steps<unknown>;
    try {
      return this.#owner.enter((): Ending | undefined => {
        let next = generator.next();
        if (!next.done && next.value !== suspended) next = generator.throw(misuse(bareYield));
        if (next.done) return { how: this.#isCancelRequested ? "cancelled" : "returned" };
        if (next.value !== suspended) throw misuse(bareYield);
        if (this.#endWait) return undefined;
        throw misuse(`It caught its cancellation ${limits.swallowedCancellations} times; throw it on`);
      });
    } catch (thrown) {
      return isCancellation(thrown) && this.isUnwinding ? { how: "cancelled" } : { how: "threw", thrown };
    }
  }
}

const bareYield = 'A routine waits with "yield* run.…", never with a bare "yield"';

export function misuse(message: string): PlayhallError {
  return new PlayhallError("invalid-routine", message);
}
