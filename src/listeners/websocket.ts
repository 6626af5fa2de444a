import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { Socket } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { type Clock, withDeadline } from "../core/clock.ts";
import { limits } from "../core/limits.ts";
import { TokenBucket } from "../core/token-bucket.ts";
import type { Link, LinkListener } from "../net/link.ts";

/** As much of an HTTP upgrade request as the handshake needs. It is plain data, so it can go with its socket. */
export interface Upgrade {
  readonly method: string | undefined;
  readonly headers: IncomingHttpHeaders;
}

/** Turns sockets whose upgrade request has been read into links. */
export class WebSocketListener {
  readonly #clock: Clock;
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: limits.messageBytes });

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  /** A bad handshake gets an HTTP error, and `onLink` is not called. */
  accept(upgrade: Upgrade, socket: Socket, onLink: (link: Link) => void): void {
    this.#server.handleUpgrade(
      { ...upgrade, socket } as IncomingMessage,
      socket,
      Buffer.alloc(0),
      (webSocket) => onLink(new WebSocketLink(webSocket, this.#clock)),
    );
  }

  /** Gives the links' last packets a moment to leave, before the process ends. */
  async drain(seconds: number): Promise<void> {
    await withDeadline<unknown>(
      this.#clock,
      seconds,
      new Promise((done) => this.#server.close(done)),
      () => {},
    );
  }
}

class WebSocketLink implements Link {
  readonly #socket: WebSocket;
  readonly #clock: Clock;
  #listener: LinkListener | undefined;
  #controlFrames: TokenBucket | undefined;

  constructor(socket: WebSocket, clock: Clock) {
    this.#socket = socket;
    this.#clock = clock;
    socket.on("message", (data: Buffer) => this.#listener?.receive(data));
    socket.on("close", () => this.#reportClosed());
    // After a bad frame `ws` sends the reason and closes, but would wait half a minute for the peer to agree.
    socket.on("error", () => this.#reportClosed());
    socket.on("ping", () => this.#policeControlFrame());
    socket.on("pong", () => this.#policeControlFrame());
  }

  get backlogBytes(): number {
    return this.#socket.bufferedAmount;
  }

  listen(listener: LinkListener): void {
    this.#listener = listener;
  }

  send(packet: Uint8Array): void {
    this.#socket.send(packet);
  }

  close(): void {
    this.#socket.close(1000);
  }

  abort(): void {
    this.#socket.terminate();
  }

  #reportClosed(): void {
    const listener = this.#listener;
    this.#listener = undefined;
    listener?.closed();
  }

  // These frames never reach the message limits, and `ws` queues a pong for every ping.
  #policeControlFrame(): void {
    this.#controlFrames ??= new TokenBucket(limits.pingsPerSecond, limits.pingBurst);
    if (!this.#controlFrames.take(1, this.#clock.now())) this.abort();
  }
}
