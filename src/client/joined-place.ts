import { type Failure, fromFailure, messageOf } from "../core/errors.ts";
import { Emitter } from "../core/signal.ts";
import type { Contract } from "../protocol/contract.ts";
import type { End, Goodbye, ServerNote, Welcome } from "../protocol/notes.ts";
import type { ServerPacket } from "../protocol/packets.ts";
import { createMirror, type Mirror } from "../state/index.ts";
import type { Place } from "./api.ts";
import type { Channel } from "./channel.ts";
import { Events } from "./events.ts";
import { Outbox } from "./outbox.ts";
import type { Platform } from "./platform.ts";

export const leftEnd: End = { reason: "left", message: "You left" };

/** The client's side of a stay on one server: its mirror of the state, its events and its messages. */
export class JoinedPlace implements Place {
  readonly placeId: string;
  readonly tickRate: number;
  readonly transport = "websocket";
  readonly patched: Emitter;
  readonly dropped: Emitter;
  readonly returned: Emitter;
  readonly ended: Emitter<[End]>;
  readonly refused: Emitter<[Failure]>;
  readonly notices: Emitter<[Failure]>;

  readonly #platform: Platform;
  readonly #mirror: Mirror;
  readonly #events: Events;
  readonly #outbox: Outbox;
  #channel: Channel | undefined;
  #end: Omit<Goodbye, "type"> | undefined;
  #isJoining = true;

  /** Reads what has arrived on `channel` so far, so the place may already have dropped or ended. */
  constructor(welcome: Welcome, channel: Channel, platform: Platform) {
    const { report } = platform;
    this.placeId = welcome.placeId;
    this.tickRate = welcome.tickRate;
    this.patched = new Emitter(report);
    this.dropped = new Emitter(report);
    this.returned = new Emitter(report);
    this.ended = new Emitter(report);
    this.refused = new Emitter(report);
    this.notices = new Emitter(report);
    this.#platform = platform;
    this.#mirror = createMirror(welcome.schema, { onError: report });
    this.#events = new Events(report);
    this.#outbox = new Outbox(platform.clock);
    this.#attach(channel);
    this.#isJoining = false;
  }

  get state(): Readonly<Record<string, unknown>> {
    return this.#mirror.state as Record<string, unknown>;
  }

  get status(): Place["status"] {
    if (this.#end) return "ended";
    return this.#channel ? "connected" : "reconnecting";
  }

  /** How the stay ended, once it has. */
  get end(): Omit<Goodbye, "type"> | undefined {
    return this.#end;
  }

  as<Other extends Contract>(): Place<Other> {
    return this as unknown as Place<Other>;
  }

  send(name: string, data?: unknown): void {
    this.#outbox.send(name, data);
  }

  ask<Answer>(name: string, data?: unknown): Promise<Answer> {
    return this.#outbox.ask(name, data) as Promise<Answer>;
  }

  on(name: string, handler: (data: unknown) => unknown): () => void {
    return this.#events.on(name, handler);
  }

  async leave(): Promise<void> {
    const finished = this.#channel?.leave();
    this.finish(leftEnd);
    await finished;
  }

  /** Goes on over a new channel, whose snapshot brings the same state objects up to date. */
  resume(channel: Channel): void {
    this.#attach(channel);
    if (this.status === "connected") this.returned.emit();
  }

  finish(end: Omit<Goodbye, "type">): void {
    if (this.#end) return;
    this.#end = end;
    this.#outbox.close();
    this.ended.emit({ reason: end.reason, message: end.message });
  }

  #attach(channel: Channel): void {
    this.#channel = channel;
    this.#outbox.connected(channel);
    channel.listen({
      receive: (packet) => this.#receive(packet, channel),
      closed: () => {
        this.#channel = undefined;
        this.#outbox.disconnected(channel);
        if (!this.#end) this.dropped.emit();
      },
    });
  }

  #receive({ patch, notes }: ServerPacket, channel: Channel): void {
    if (patch && !this.#end) this.#apply(patch, channel);
    for (const note of notes) this.#read(note);
  }

  #apply(patch: Uint8Array, channel: Channel): void {
    try {
      this.#mirror.apply(patch);
    } catch (error) {
      this.#platform.report(error);
      void channel.leave();
      this.finish({ reason: "lost", message: `The server's state could not be read: ${messageOf(error)}` });
      return;
    }
    this.patched.emit();
  }

  #read(note: ServerNote): void {
    if (note.type === "answer") this.#outbox.answer(note.id, note.data);
    else if (note.type === "refusal" && note.id !== undefined) this.#outbox.fail(note.id, note);
    else if (this.#end) return;
    else if (note.type === "event" && this.#isJoining) this.#events.keep(note.name, note.data);
    else if (note.type === "event") this.#events.emit(note.name, note.data);
    else if (note.type === "goodbye") this.finish(note);
    else if (note.type === "notice") this.notices.emit(fromFailure(note));
    else if (note.type === "refusal" && this.refused.hasHandlers) this.refused.emit(fromFailure(note));
    else if (note.type === "refusal") this.#platform.report(fromFailure(note));
  }
}
