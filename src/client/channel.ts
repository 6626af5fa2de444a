import type { Cancel, Clock } from "../core/clock.ts";
import { defer } from "../core/deferred.ts";
import { fromFailure, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Link, LinkListener } from "../net/link.ts";
import type { Hello, Welcome } from "../protocol/notes.ts";
import { decodeServerPacket, encodeClientNote, type ServerPacket } from "../protocol/packets.ts";

export interface ChannelListener {
  receive(packet: ServerPacket): void;
  closed(): void;
}

/** One connection to a server, from the hello on. It answers pings and gives up on a silent server. */
export class Channel implements LinkListener {
  readonly #link: Link;
  readonly #clock: Clock;
  readonly #welcome = defer<Welcome>();
  readonly #finished = defer();
  #listener: ChannelListener | undefined;
  // Packets that arrive between the welcome and `listen`.
  readonly #unread: ServerPacket[] = [];
  #isClosed = false;
  #silentBeats = 0;
  #cancelTimer: Cancel;

  constructor(link: Link, hello: Hello, clock: Clock) {
    this.#link = link;
    this.#clock = clock;
    this.#cancelTimer = this.#watchForSilence();
    link.listen(this);
    link.send(encodeClientNote(hello));
  }

  /** Rejects with the server's reason for turning the client away, or with `unreachable`. */
  get welcomed(): Promise<Welcome> {
    return this.#welcome.promise;
  }

  /** Delivers what has arrived so far before it returns, beginning with the welcome's packet. */
  listen(listener: ChannelListener): void {
    this.#listener = listener;
    for (const packet of this.#unread.splice(0)) listener.receive(packet);
    if (this.#isClosed) listener.closed();
  }

  send(packet: Uint8Array): void {
    this.#link.send(packet);
  }

  /** Gives up the seat. Resolves once the server has closed the link, or has been waited for long enough. */
  leave(): Promise<void> {
    if (this.#isClosed) return this.#finished.promise;
    this.#link.send(encodeClientNote({ type: "leave" }));
    this.#cancelTimer();
    this.#cancelTimer = this.#clock.after(limits.lingerSeconds, () => this.abort());
    return this.#finished.promise;
  }

  abort(): void {
    this.#link.abort();
  }

  receive(bytes: Uint8Array): void {
    this.#silentBeats = 0;
    let packet: ServerPacket;
    try {
      packet = decodeServerPacket(bytes);
    } catch (error) {
      this.#fail(error);
      return;
    }
    const [first] = packet.notes;
    if (first?.type === "ping") this.#link.send(encodeClientNote({ type: "pong" }));
    else if (first?.type === "turned-away") this.#fail(fromFailure(first));
    else if (this.#listener) this.#listener.receive(packet);
    else this.#unread.push(packet);
    if (first?.type === "welcome") this.#welcome.resolve(first);
  }

  closed(): void {
    this.#isClosed = true;
    this.#cancelTimer();
    this.#welcome.reject(new PlayhallError("unreachable", "The server did not accept the connection"));
    this.#finished.resolve();
    this.#listener?.closed();
  }

  #fail(error: unknown): void {
    this.#welcome.reject(error);
    this.abort();
  }

  #watchForSilence(): Cancel {
    return this.#clock.after(limits.heartbeatSeconds, () => {
      if (++this.#silentBeats >= limits.missedHeartbeats) this.abort();
      else this.#cancelTimer = this.#watchForSilence();
    });
  }
}
