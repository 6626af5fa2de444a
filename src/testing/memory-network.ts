import type { Link } from "../net/link.ts";
import { MemoryLink } from "./memory-link.ts";

/** One test client's connection to the world, and the ways in which it can go wrong. */
export interface TestNetwork {
  /** Every packet that the client has read from a server. */
  readonly received: readonly Uint8Array[];
  /** Breaks the connection. Both ends notice at once, and the client starts to reconnect. */
  cut(): void;
  /** Breaks the connection, and fails every request until `goOnline`. */
  goOffline(): void;
  goOnline(): void;
  /** The client reads nothing more from its present connection until `resume`. The server is not told. */
  stall(): void;
  resume(): void;
}

/** The fleet's side of the network. */
export interface Endpoint {
  fetch(request: Request): Response | Promise<Response>;
  /** Returns false if nothing listens at `path`. */
  accept(path: string, link: Link): boolean;
}

export class MemoryNetwork implements TestNetwork {
  readonly received: Uint8Array[] = [];
  readonly #endpoint: Endpoint;
  #links: MemoryLink[] = [];
  #isOnline = true;

  constructor(endpoint: Endpoint) {
    this.#endpoint = endpoint;
  }

  readonly fetch = async (url: URL, init: RequestInit): Promise<Response> => {
    if (!this.#isOnline) throw new Error("the network is down");
    return this.#endpoint.fetch(new Request(url, init));
  };

  readonly dial = (url: URL): Link => {
    const [near, far] = MemoryLink.pair((packet) => this.received.push(packet));
    this.#links = [...this.#links.filter((link) => !link.isClosed), near];
    if (!this.#isOnline || !this.#endpoint.accept(url.pathname, far)) far.abort();
    return near;
  };

  cut(): void {
    for (const link of this.#links) link.abort();
  }

  goOffline(): void {
    this.#isOnline = false;
    this.cut();
  }

  goOnline(): void {
    this.#isOnline = true;
  }

  stall(): void {
    for (const link of this.#links) link.setReading(false);
  }

  resume(): void {
    for (const link of this.#links) link.setReading(true);
  }
}
