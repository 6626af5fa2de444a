import type { Clock } from "../core/clock.ts";
import { Emitter, type ErrorReporter } from "../core/signal.ts";
import type { ProgressNote } from "../protocol/notes.ts";

/** The server's phase, pause and countdown. The countdown runs on the client's clock between notes. */
export class ProgressMirror {
  readonly phaseChanged: Emitter<[phase: string | undefined, previous: string | undefined]>;
  readonly pauseChanged: Emitter<[paused: boolean]>;
  readonly #clock: Clock;
  #note: ProgressNote = { type: "progress", paused: false, waiting: false };
  #announced = this.#note;
  /** Undefined while the countdown stands still. */
  #runningSince: number | undefined;

  constructor(clock: Clock, report: ErrorReporter) {
    this.#clock = clock;
    this.phaseChanged = new Emitter(report);
    this.pauseChanged = new Emitter(report);
  }

  get note(): ProgressNote {
    return this.#note;
  }

  get countdown(): number | undefined {
    const { countdown } = this.#note;
    if (countdown === undefined || this.#runningSince === undefined) return countdown;
    return Math.max(0, countdown - (this.#clock.now() - this.#runningSince));
  }

  update(note: ProgressNote): void {
    this.#note = note;
    this.#runningSince = note.paused || note.waiting ? undefined : this.#clock.now();
  }

  /** With no connection, there is no telling whether the server's clock is running. */
  freeze(): void {
    this.#note = { ...this.#note, countdown: this.countdown };
    this.#runningSince = undefined;
  }

  /** Fires the signals for what `update` has changed. */
  announce(): void {
    const [before, now] = [this.#announced, this.#note];
    this.#announced = now;
    if (now.phase !== before.phase) this.phaseChanged.emit(now.phase, before.phase);
    if (now.paused !== before.paused) this.pauseChanged.emit(now.paused);
  }
}
