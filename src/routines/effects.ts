import { Emitter } from "../core/signal.ts";
import { attempt, failed, type Outcome } from "./outcome.ts";

export interface Effect {
  readonly label: string;
  work(): unknown;
  finished(outcome: Outcome): void;
}

/** A server's outside work. On a durable server, none begins before a checkpoint that holds it is committed. */
export class Effects {
  /** How many keys have been given out. It is saved, so that no key is ever given twice. */
  keyCount = 0;
  readonly #saveId: string;
  readonly #requestCheckpoint: (() => void) | undefined;
  readonly #unsaved = new Set<Effect>();
  readonly #running = new Set<Effect>();
  readonly #finished = new Emitter();
  #isReleasing = true;

  /** @param requestCheckpoint Undefined on a server that is not durable. */
  constructor(saveId: string, requestCheckpoint: (() => void) | undefined) {
    this.#saveId = saveId;
    this.#requestCheckpoint = requestCheckpoint;
  }

  get pendingLabels(): string[] {
    return [...this.#running, ...this.#unsaved].map((effect) => effect.label);
  }

  nextKey(): string {
    return `${this.#saveId}:${++this.keyCount}`;
  }

  add(effect: Effect): void {
    if (!this.#requestCheckpoint) {
      void this.#run(effect);
      return;
    }
    this.#unsaved.add(effect);
    this.#requestCheckpoint();
  }

  /**
   * Call it as a checkpoint is taken, and call what it returns once that checkpoint is committed.
   * Undefined means that the checkpoint will release nothing.
   */
  prepareRelease(): (() => void) | undefined {
    if (this.#unsaved.size === 0 || !this.#isReleasing) return undefined;
    const held = [...this.#unsaved];
    return () => {
      for (const effect of held)
        if (this.#isReleasing && this.#unsaved.delete(effect)) void this.#run(effect);
    };
  }

  /** Leaves effects that have not begun to the server's next copy. */
  stopReleasing(): void {
    this.#isReleasing = false;
  }

  /** Resolves once no effect is running or still to be released. */
  async settled(): Promise<void> {
    while (this.#running.size > 0 || (this.#isReleasing && this.#unsaved.size > 0))
      await this.#finished.next();
  }

  async #run(effect: Effect): Promise<void> {
    this.#running.add(effect);
    const outcome = await Promise.resolve()
      .then(effect.work)
      .then((result) => attempt(() => result, `The result of effect "${effect.label}"`), failed);
    this.#running.delete(effect);
    effect.finished(outcome);
    this.#finished.emit();
  }
}
