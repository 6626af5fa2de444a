import type { Ticker } from "./ticker.ts";

/** A server's own time, counted in its ticks. A server that sleeps for want of work is credited on waking. */
export class Uptime {
  readonly #ticker: Ticker;
  readonly #rate: number;
  #ticks = 0;
  /** The last of the ticker's ticks that is accounted for. */
  #countedTo: number;
  #isRunning = false;
  #isAwake = false;

  constructor(ticker: Ticker, rate: number) {
    this.#ticker = ticker;
    this.#rate = rate;
    this.#countedTo = ticker.currentTick(rate);
  }

  get seconds(): number {
    if (!this.#isAwake) this.#catchUp();
    return this.#ticks / this.#rate;
  }

  get isRunning(): boolean {
    return this.#isRunning;
  }

  /** The tick rate may have changed since `seconds` was saved. */
  load(seconds: number): void {
    this.#ticks = Math.round(seconds * this.#rate);
  }

  setRunning(isRunning: boolean): void {
    if (isRunning === this.#isRunning) return;
    if (!this.#isAwake || isRunning) this.#catchUp();
    this.#isRunning = isRunning;
  }

  setAwake(isAwake: boolean): void {
    if (isAwake && !this.#isAwake) this.#catchUp();
    this.#isAwake = isAwake;
  }

  /** How many of the ticker's ticks up to `tick` are still to be run. It accounts for them all. */
  takeDue(tick: number): number {
    const due = Math.max(0, tick - this.#countedTo);
    this.#countedTo += due;
    return due;
  }

  step(): void {
    this.#ticks++;
  }

  #catchUp(): void {
    const slept = this.takeDue(this.#ticker.currentTick(this.#rate));
    if (this.#isRunning) this.#ticks += slept;
  }
}
