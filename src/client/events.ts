import { Emitter, type ErrorReporter } from "../core/signal.ts";

/** A place's event handlers, by name. */
export class Events {
  readonly #report: ErrorReporter;
  readonly #emitters = new Map<string, Emitter<[unknown]>>();
  // Events that came with the join, when the game could not have been listening yet.
  readonly #kept = new Map<string, unknown[]>();

  constructor(report: ErrorReporter) {
    this.#report = report;
  }

  on(name: string, handler: (data: unknown) => unknown): () => void {
    const emitter = this.#emitters.get(name) ?? new Emitter<[unknown]>(this.#report);
    this.#emitters.set(name, emitter);
    // Not at once, so that the caller can finish setting itself up.
    if (this.#kept.has(name)) queueMicrotask(() => this.#release(name));
    return emitter.on(handler);
  }

  keep(name: string, data: unknown): void {
    const kept = this.#kept.get(name) ?? [];
    this.#kept.set(name, kept);
    kept.push(data);
  }

  emit(name: string, data: unknown): void {
    this.#release(name);
    this.#emitters.get(name)?.emit(data);
  }

  #release(name: string): void {
    const kept = this.#kept.get(name) ?? [];
    this.#kept.delete(name);
    for (const data of kept) this.#emitters.get(name)?.emit(data);
  }
}
