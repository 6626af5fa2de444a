import type { Link, LinkListener } from "../net/link.ts";

/** One end of a link in memory. Packets arrive in a microtask, unless this end has stopped reading. */
export class MemoryLink implements Link {
  #peer: MemoryLink = this;
  #listener: LinkListener | undefined;
  #unread: Uint8Array[] = [];
  #unreadBytes = 0;
  #isReading = true;
  #isEnding = false;
  #isClosed = false;
  readonly #onRead: ((packet: Uint8Array) => void) | undefined;

  /** @param onRead Sees each packet that the first end reads. */
  static pair(onRead?: (packet: Uint8Array) => void): [MemoryLink, MemoryLink] {
    const [first, second] = [new MemoryLink(onRead), new MemoryLink(undefined)];
    first.#peer = second;
    second.#peer = first;
    return [first, second];
  }

  private constructor(onRead: ((packet: Uint8Array) => void) | undefined) {
    this.#onRead = onRead;
  }

  get backlogBytes(): number {
    return this.#peer.#isReading ? 0 : this.#peer.#unreadBytes;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  listen(listener: LinkListener): void {
    this.#listener = listener;
  }

  send(packet: Uint8Array): void {
    const peer = this.#peer;
    if (this.#isEnding || peer.#isEnding) return;
    peer.#unread.push(packet);
    peer.#unreadBytes += packet.length;
    peer.#readSoon();
  }

  close(): void {
    for (const end of [this, this.#peer]) {
      end.#isEnding = true;
      end.#readSoon();
    }
  }

  abort(): void {
    for (const end of [this, this.#peer]) {
      end.#unread = [];
      end.#unreadBytes = 0;
    }
    this.#isReading = true;
    this.close();
  }

  /** An end that is not reading does not learn that the link has closed, either. */
  setReading(isReading: boolean): void {
    this.#isReading = isReading;
    this.#readSoon();
  }

  #readSoon(): void {
    queueMicrotask(() => {
      if (!this.#isReading || this.#isClosed) return;
      const packet = this.#unread.shift();
      if (packet) {
        this.#unreadBytes -= packet.length;
        this.#onRead?.(packet);
        this.#listener?.receive(packet);
        this.#readSoon();
      } else if (this.#isEnding) {
        this.#isClosed = true;
        this.#listener?.closed();
      }
    });
  }
}
