import { Emitter } from "../core/signal.ts";
import type { ScriptErrors } from "./script-errors.ts";

/** Runs a stretch of a script's handlers, so that the server knows whose code it is. */
export type Enter = <T>(work: () => T) => T;

/** A signal whose handlers are a script's. */
export class ScriptSignal<Args extends unknown[] = []> extends Emitter<Args> {
  readonly #enter: Enter;

  constructor({ errors, enter }: ScriptRunner, name: string, onSubscribe?: () => void) {
    super(errors.reporter(`A ${name} handler`), onSubscribe);
    this.#enter = enter;
  }

  override emit(...args: Args): void {
    if (this.hasHandlers) this.#enter(() => super.emit(...args));
  }
}

/** The way into one server's script. */
export interface ScriptRunner {
  readonly errors: ScriptErrors;
  readonly enter: Enter;
}
