import type { Cancel } from "../core/clock.ts";
import { type Ending, Fiber } from "./fiber.ts";
import type { Host, RoutineDefinition } from "./host.ts";
import { type Entry, Journal } from "./journal.ts";
import type { Lifetime } from "./lifetime.ts";
import { Run } from "./run.ts";
import type { Scope } from "./scope.ts";

/** One scheduled routine, as a checkpoint holds it. */
export interface SavedTask {
  readonly id: number;
  readonly name: string;
  readonly version: number;
  readonly args: readonly unknown[];
  readonly lifetime: Lifetime;
  /** The name of the scope that owns it. */
  readonly scope?: string | undefined;
  /** The phase whose routine it is. */
  readonly phase?: string | undefined;
  /** Until a phase of its lifetime comes: the seconds that it will then wait. */
  readonly delay?: number | undefined;
  /** Until it starts: when it will. */
  readonly startAt?: number | undefined;
  /** Once it has started. */
  readonly journal?: Entry[] | undefined;
  /** It was cancelled, and is kept only until its effects have finished. */
  readonly hasEnded?: boolean | undefined;
}

/** What a task needs from the scheduler. */
export interface TaskContext {
  readonly host: Host;
  enter<T>(run: Run, stretch: () => T): T;
  openScope(name: string): Scope;
  /** Also cancels what was scheduled on it before a restore, when nothing has opened it since. */
  closeScope(name: string): void;
  findListed(routine: unknown): RoutineDefinition;
  requestPhase(phase: string): void;
  /** The task has begun a new wait. */
  suspended(task: Task): void;
  returned(task: Task): void;
  remove(task: Task): void;
}

/** A routine from being scheduled until it has ended and its effects have finished. */
export class Task {
  readonly #context: TaskContext;
  readonly #routine: RoutineDefinition;
  #record: SavedTask;
  #fiber: Fiber | undefined;
  #cancelStart: Cancel | undefined;
  #pendingEffects = 0;
  #wasCancelledUnreplayed = false;

  constructor(context: TaskContext, routine: RoutineDefinition, record: SavedTask) {
    this.#context = context;
    this.#routine = routine;
    this.#record = record;
  }

  get record(): SavedTask {
    return this.#record;
  }

  save(): SavedTask {
    return {
      ...this.#record,
      journal: this.#fiber?.journal.entries,
      hasEnded: this.#fiber?.hasEnded || undefined,
    };
  }

  /** Begins its delay, if that has not begun. With none, it starts in the next tick. */
  activate(): void {
    const { delay } = this.#record;
    if (delay === undefined) return;
    this.#record = {
      ...this.#record,
      delay: undefined,
      startAt: this.#context.host.timeline.deadlineIn(delay),
    };
    this.restore();
    this.#context.suspended(this);
  }

  /** Goes on from its record. @throws `invalid-routine` if a replay diverges. */
  restore(): void {
    const { journal, startAt, hasEnded = false } = this.#record;
    if (journal) {
      const { fiber, run } = this.#prepare(journal);
      fiber.replay(run.perform(this.#routine, this.#record.args), hasEnded);
      if (hasEnded) this.#ended({ how: "cancelled" });
      else if (this.#wasCancelledUnreplayed) fiber.cancel();
    } else if (startAt !== undefined) {
      this.#cancelStart = this.#context.host.timeline.at(startAt, () => this.start());
    }
  }

  start(): void {
    this.#record = { ...this.#record, startAt: undefined };
    const { fiber, run } = this.#prepare(undefined);
    fiber.start(run.perform(this.#routine, this.#record.args));
  }

  cancel(): void {
    this.#cancelStart?.();
    if (this.#fiber) this.#fiber.cancel();
    else if (this.#record.journal) this.#wasCancelledUnreplayed = true;
    else this.#context.remove(this);
  }

  halt(): void {
    this.#cancelStart?.();
    this.#fiber?.halt();
  }

  #prepare(saved: Entry[] | undefined): { fiber: Fiber; run: Run } {
    const context = this.#context;
    const { host } = context;
    const { name } = this.#routine;
    const onLong = (): void =>
      host.log.warn({ routine: name }, "A routine's journal is growing long; put what repeats in run.loop");
    const fiber = new Fiber(new Journal(saved, { isKept: host.isDurable, onLong }), {
      enter: (stretch) => context.enter(run, stretch),
      report: (thrown) => host.report(`The replay of the routine "${name}"`, thrown),
      suspended: () => context.suspended(this),
      ended: (ending) => this.#ended(ending),
    });
    const run: Run = new Run({
      host,
      fiber,
      scopeAt: (depth) => context.openScope(scopeNameOf(this.#record.id, depth)),
      closeScopeAt: (depth) => context.closeScope(scopeNameOf(this.#record.id, depth)),
      findListed: context.findListed,
      requestPhase: context.requestPhase,
      effectBegan: () => void this.#pendingEffects++,
      effectEnded: () => {
        this.#pendingEffects--;
        this.#removeIfOver();
      },
    });
    this.#fiber = fiber;
    return { fiber, run };
  }

  #ended(ending: Ending): void {
    const context = this.#context;
    // Deeper scopes are still open only if the routine had to be abandoned.
    for (let depth = this.#fiber?.journal.depth ?? 0; depth >= 0; depth--) {
      context.closeScope(scopeNameOf(this.#record.id, depth));
    }
    this.#removeIfOver();
    if (ending.how === "threw") context.host.report(`The routine "${this.#routine.name}"`, ending.thrown);
    else if (ending.how === "returned") context.returned(this);
  }

  #removeIfOver(): void {
    this.#context.host.wake();
    if (this.#fiber?.hasEnded && this.#pendingEffects === 0) this.#context.remove(this);
  }
}

/** Whether `scope` is that of a frame of this task, at `depth` or deeper. */
export function isScopeOf(scope: string, taskId: number, depth: number): boolean {
  const [, id, scopeDepth] = /^routine (\d+)\/(\d+)$/.exec(scope) ?? [];
  return Number(id) === taskId && Number(scopeDepth) >= depth;
}

function scopeNameOf(taskId: number, depth: number): string {
  return `routine ${taskId}/${depth}`;
}
