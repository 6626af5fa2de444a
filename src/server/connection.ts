import type { Cancel, Clock } from "../core/clock.ts";
import { type Failure, messageOf } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { TokenBucket } from "../core/token-bucket.ts";
import type { Link, LinkListener } from "../net/link.ts";
import { toWireJson } from "../protocol/json.ts";
import type { ClientNote, Goodbye, Message, ServerNote } from "../protocol/notes.ts";
import { decodeClientNote, encodeServerNote, encodeServerPacket } from "../protocol/packets.ts";
import type { Viewer } from "../state/index.ts";

/** What a connection tells its seat. After `end` it tells it nothing. */
export interface ConnectionOwner {
  message(message: Message, connection: Connection): void;
  leave(): void;
  /** The client broke the protocol, or kept on past its limits. */
  misbehaved(reason: string): void;
  dropped(): void;
  /** Notes are waiting for the next flush. */
  wake(): void;
}

const rateLimited: Failure = {
  code: "rate-limited",
  message: `Over the limit of ${limits.messagesPerSecond} messages and ${limits.messageBytesPerSecond} bytes a second`,
};

/** One admitted client: it polices what comes in, and makes one packet per flush of what goes out. */
export class Connection implements LinkListener {
  readonly #link: Link;
  readonly #clock: Clock;
  readonly #packets = new TokenBucket(limits.messagesPerSecond, limits.messageBurst);
  readonly #bytes = new TokenBucket(limits.messageBytesPerSecond, limits.messageBytesBurst);
  readonly #refusals = new TokenBucket(limits.refusalsPerSecond, limits.refusalBurst);
  #owner: ConnectionOwner | undefined;
  #notes: string[] = [];
  #noteBytes = 0;
  #openMessages = 0;
  #messagesRead = 0;
  #isReading = true;
  #missedHeartbeats = 0;
  #cancelLinger: Cancel | undefined;

  constructor(link: Link, clock: Clock, owner: ConnectionOwner) {
    this.#link = link;
    this.#clock = clock;
    this.#owner = owner;
    link.listen(this);
  }

  /** How many of this client's messages have handlers that are still running. */
  get openMessages(): number {
    return this.#openMessages;
  }

  receive(packet: Uint8Array): void {
    const owner = this.#owner;
    if (!owner) return;
    this.#missedHeartbeats = 0;
    if (packet.length > limits.messageBytes) {
      owner.misbehaved(`A message was larger than ${limits.messageBytes} bytes`);
      return;
    }
    let note: ClientNote;
    try {
      note = decodeClientNote(packet);
    } catch (error) {
      owner.misbehaved(messageOf(error));
      return;
    }

    if (note.type === "message") {
      if (!this.#isReading) return;
      this.#messagesRead++;
    }

    const now = this.#clock.now();
    if (note.type === "leave") owner.leave();
    else if (note.type === "hello") owner.misbehaved("A second hello");
    else if (!this.#packets.take(1, now) || !this.#bytes.take(packet.length, now)) {
      this.refuse(note.type === "message" ? note.id : undefined, rateLimited, packet.length);
    } else if (note.type === "message") owner.message(note, this);
  }

  closed(): void {
    this.#cancelLinger?.();
    const owner = this.#owner;
    this.#owner = undefined;
    owner?.dropped();
  }

  /** Tells the client that a message failed by its own fault. A client that keeps on is put out. */
  refuse(id: number | undefined, failure: Failure, packetBytes = 0): void {
    this.queue({ type: "refusal", id, ...failure });
    // Refused messages were still read, so large ones must use up the patience sooner.
    const cost = 1 + packetBytes / (limits.messageBytesBurst / limits.refusalBurst);
    if (!this.#refusals.take(cost, this.#clock.now())) {
      this.#owner?.misbehaved(`Too many refused messages. The last: ${failure.message}`);
    }
  }

  queue(note: ServerNote): void {
    this.queueJson(toWireJson(note));
  }

  queueJson(note: string): void {
    if (!this.#owner) {
      this.#link.send(encodeServerPacket(undefined, [note]));
      return;
    }
    this.#noteBytes += note.length;
    if (this.#noteBytes > limits.unsentEventBytes) {
      // Events cannot be skipped as patches can. The client keeps its seat and may come back.
      this.#notes = [];
      this.#link.abort();
      return;
    }
    this.#notes.push(note);
    this.#owner.wake();
  }

  /** Sends what the client lacks, unless it has stopped reading. Returns whether it is up to date. */
  flush(viewer: Viewer): boolean {
    if (this.#link.backlogBytes > limits.stalledBacklogBytes) return false;
    this.#send(viewer.patch());
    return true;
  }

  #send(patch: Uint8Array | undefined): void {
    if (!patch && this.#notes.length === 0) return;
    this.#link.send(encodeServerPacket(patch, this.#notes));
    this.#notes = [];
    this.#noteBytes = 0;
  }

  // Counting beats, not seconds, keeps a pause of the server's own from dropping everyone.
  heartbeat(): void {
    if (++this.#missedHeartbeats > limits.missedHeartbeats) this.#link.abort();
    else this.#link.send(encodeServerNote({ type: "ping" }));
  }

  messageOpened(): void {
    this.#openMessages++;
  }

  messageFinished(): void {
    if (--this.#openMessages === 0 && !this.#owner) this.#link.close();
  }

  /**
   * Sends the last patch and the goodbye. The link stays a little longer for handlers that are still
   * running, because one that teleports or kicks its own sender answers only afterwards.
   */
  end(goodbye: Goodbye, lastPatch?: Uint8Array): void {
    this.#sendLast(goodbye, lastPatch);
    if (this.#openMessages === 0) this.#link.close();
  }

  /** Passes over every message from now on. `suspend` tells the client, which sends them to the next copy. */
  stopReading(): void {
    this.#isReading = false;
  }

  suspend(lastPatch: Uint8Array | undefined): void {
    this.#sendLast({ type: "suspended", messagesRead: this.#messagesRead }, lastPatch);
    this.#link.close();
  }

  #sendLast(note: ServerNote, lastPatch: Uint8Array | undefined): void {
    this.#owner = undefined;
    this.#notes.push(toWireJson(note));
    this.#send(lastPatch);
    this.#cancelLinger = this.#clock.after(limits.lingerSeconds, () => this.#link.abort());
  }
}
