import type { Cancel, Clock } from "../core/clock.ts";
import { limits } from "../core/limits.ts";
import { toWireJson } from "../protocol/json.ts";
import type { ProgressNote, Welcome } from "../protocol/notes.ts";
import { describeSchema, type StructType, type Tracker, trackState, type Viewer } from "../state/index.ts";
import type { Connection } from "./connection.ts";
import type { RunnablePlace } from "./context.ts";

export interface BroadcastOptions {
  readonly place: RunnablePlace;
  readonly schema: StructType;
  readonly clock: Clock;
  /** How much longer than its seat's timeout a client should try to come back. */
  readonly extraPatience: number;
  progress(): ProgressNote;
  wake(): void;
  onStateChange(): void;
}

/** Keeps one server's connections in step with its state and its progress. */
export class Broadcast {
  readonly tracker: Tracker<StructType>;
  /** Asks for a flush on the next tick. */
  readonly wake: () => void;

  readonly #clock: Clock;
  readonly #welcome: Welcome;
  readonly #progress: () => ProgressNote;
  readonly #viewers = new Map<Connection, Viewer>();
  #hasProgressed = false;
  #cancelHeartbeat: Cancel | undefined;

  constructor({ place, schema, clock, extraPatience, progress, wake, onStateChange }: BroadcastOptions) {
    this.tracker = trackState(schema, { onChange: onStateChange, rootName: "server" });
    this.wake = wake;
    this.#clock = clock;
    this.#progress = progress;
    this.#welcome = {
      type: "welcome",
      placeId: place.id,
      tickRate: place.tickRate,
      // The server may notice a drop that much later than the client does.
      returnWithin:
        place.seatTimeout + extraPatience + limits.heartbeatSeconds * (limits.missedHeartbeats + 1),
      schema: describeSchema(schema),
      build: place.build,
    };
  }

  /** The phase, pause or countdown has changed. */
  progressed(): void {
    this.#hasProgressed = true;
    this.wake();
  }

  stopReading(): void {
    for (const connection of this.#viewers.keys()) connection.stopReading();
  }

  /** Sends every client what it lacks, and on to the server's next copy. */
  suspend(): void {
    for (const [connection, viewer] of this.#viewers) {
      connection.suspend(this.lastPatch(viewer));
      this.remove(connection);
    }
  }

  addViewer(playerId: string): Viewer {
    return this.tracker.addViewer(playerId);
  }

  /** The connection gets its welcome and a whole snapshot in the next flush. */
  add(connection: Connection, viewer: Viewer): void {
    if (this.#viewers.size === 0) this.#scheduleHeartbeat();
    this.#viewers.set(connection, viewer);
    viewer.reset();
    connection.queue(this.#welcome);
    connection.queue(this.#progress());
  }

  remove(connection: Connection): void {
    this.#viewers.delete(connection);
    if (this.#viewers.size === 0) this.#cancelHeartbeat?.();
  }

  /** Returns whether every client is up to date. */
  flush(): boolean {
    this.#commit();
    let upToDate = true;
    for (const [connection, viewer] of this.#viewers) {
      if (!connection.flush(viewer)) upToDate = false;
    }
    return upToDate;
  }

  /** Spares an answer the wait for the tick, unless it would overtake a change of state. */
  flushEarly(connection: Connection): void {
    const viewer = this.#viewers.get(connection);
    if (viewer && !this.tracker.changed && !this.#hasProgressed) connection.flush(viewer);
  }

  /** What a departing player has yet to see. */
  lastPatch(viewer: Viewer): Uint8Array | undefined {
    this.#commit();
    return viewer.patch();
  }

  #commit(): void {
    if (this.tracker.changed) this.tracker.commit();
    if (!this.#hasProgressed) return;
    this.#hasProgressed = false;
    const note = toWireJson(this.#progress());
    for (const connection of this.#viewers.keys()) connection.queueJson(note);
  }

  // The server sets the pace because browsers slow a background tab's timers, but not its messages.
  #scheduleHeartbeat(): void {
    this.#cancelHeartbeat = this.#clock.after(limits.heartbeatSeconds, () => {
      this.#scheduleHeartbeat();
      for (const connection of this.#viewers.keys()) connection.heartbeat();
    });
  }
}
