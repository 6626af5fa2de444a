import { PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Outcome } from "./outcome.ts";

/** The record of one operation of a routine. */
export interface Entry {
  /** The name of the method of `run`. */
  readonly kind: string;
  readonly label?: string | undefined;
  /** Absent while the routine is still in this operation. */
  outcome?: Outcome;
  /** A wait's deadline in uptime, for each of its branches. */
  deadlines?: (number | null)[] | undefined;
  /** Present until an effect has finished, which may be after its routine was cancelled. */
  effect?: { readonly input?: unknown; readonly key: string } | undefined;
  /** Of a nested routine. */
  version?: number;
  args?: unknown[] | undefined;
  /** Of a nested routine that was saved under another version: a wait whose kind is "restart" or "drop". */
  upgrade?: Entry | undefined;
  /** Of a loop. */
  lap?: number;
  /** The operations so far of a nested routine, or of a loop's present lap. */
  inner?: Entry[] | undefined;
}

interface Frame {
  readonly entries: Entry[];
  position: number;
}

export interface JournalOptions {
  /** A journal that will never be saved keeps nothing, and so has no limit. */
  readonly isKept: boolean;
  onLong(): void;
}

const divergenceAdvice =
  "A replay sees the restored state, so read whatever decides a branch inside run.step. " +
  "If the routine's code has changed, raise its version.";

/** A routine's operations in order. It is written as the routine runs, and read back to replay it. */
export class Journal {
  readonly entries: Entry[];
  /** Set once the code has strayed from the record. It is kept here because the code may catch the throw. */
  divergence: PlayhallError | undefined;
  isReplaying: boolean;
  readonly #options: JournalOptions;
  readonly #frames: Frame[];
  #hasWarned = false;

  constructor(saved: Entry[] | undefined, options: JournalOptions) {
    this.entries = saved ?? [];
    this.isReplaying = saved !== undefined;
    this.#options = options;
    this.#frames = [{ entries: this.entries, position: 0 }];
  }

  /** How many nested routines and loops the routine is in. */
  get depth(): number {
    return this.#frames.length - 1;
  }

  /** The entry of the next operation: the recorded one in a replay, and otherwise a new one. */
  next(kind: string, label: string | undefined): Entry {
    const frame = this.#frames.at(-1) as Frame;
    const entry: Entry = { kind, label };
    if (this.isReplaying) return this.#expect(frame.entries[frame.position++], entry);
    if (!this.#options.isKept) return entry;
    this.#checkLength(frame.entries.length);
    frame.position = frame.entries.push(entry);
    return entry;
  }

  enter(entry: Entry): void {
    entry.inner ??= [];
    this.#frames.push({ entries: entry.inner, position: 0 });
  }

  leave(): void {
    const frame = this.#frames.pop();
    if (this.isReplaying) this.#requireRead(frame);
  }

  /** Ends a replay, which must have used up the record. @throws `invalid-routine` */
  finishReplay(): void {
    this.isReplaying = false;
    for (const frame of this.#frames) this.#requireRead(frame);
    if (this.divergence) throw this.divergence;
  }

  diverge(difference: string): PlayhallError {
    this.divergence ??= new PlayhallError(
      "invalid-routine",
      `its replay diverged: ${difference}. ${divergenceAdvice}`,
    );
    return this.divergence;
  }

  #requireRead(frame: Frame | undefined): void {
    const unread = frame?.entries[frame.position];
    if (unread) this.diverge(`it did not reach ${describe(unread)}`);
  }

  #expect(recorded: Entry | undefined, asked: Entry): Entry {
    if (this.divergence) throw this.divergence;
    if (recorded?.kind === asked.kind && recorded.label === asked.label) return recorded;
    const position = this.#frames.map((frame) => frame.position).join(".");
    throw this.diverge(`operation ${position} was ${describe(recorded)}, and is now ${describe(asked)}`);
  }

  #checkLength(length: number): void {
    if (length >= limits.journalEntries) {
      throw new PlayhallError(
        "too-large",
        `The routine has recorded ${limits.journalEntries} operations. Put what repeats in run.loop.`,
      );
    }
    if (length < limits.journalWarningEntries || this.#hasWarned) return;
    this.#hasWarned = true;
    this.#options.onLong();
  }
}

function describe(entry: Entry | undefined): string {
  if (!entry) return "the end";
  return `run.${entry.kind}${entry.label === undefined ? "" : ` "${entry.label}"`}`;
}

/** Every entry, nested ones included, outermost first. */
export function* allEntries(entries: readonly Entry[]): Generator<Entry> {
  for (const entry of entries) {
    yield entry;
    if (entry.inner) yield* allEntries(entry.inner);
  }
}
