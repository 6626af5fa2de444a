import type { Cancel } from "../core/clock.ts";
import type { Log } from "../core/log.ts";
import type { Effects } from "./effects.ts";
import type { Timeline } from "./timeline.ts";

/** A routine as this layer sees it. The server's layer gives it its public types. */
export interface RoutineDefinition {
  readonly name: string;
  readonly version: number;
  body(run: never, server: never, ...args: never[]): Generator<unknown, unknown, never>;
}

export type Handler = (...args: never[]) => unknown;

/** What phases, scopes and routines need from their server. */
export interface Host {
  readonly timeline: Timeline;
  readonly effects: Effects;
  readonly isDurable: boolean;
  readonly log: Log;
  /** What routines get as `server`. */
  server(): unknown;
  /** Logs what a script threw. */
  report(culprit: string, thrown: unknown): void;
  /** Something that belongs in the next checkpoint, or needs the next tick, has happened. */
  wake(): void;
  /** The newest handler of a message whose `isActive` holds is the one that runs. */
  handleMessage(name: string, handler: Handler, isActive: () => boolean): Cancel;
  /** Hears of a message without being its handler. */
  watchMessage(name: string, watcher: Handler): Cancel;
}
