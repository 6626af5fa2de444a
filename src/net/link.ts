export interface LinkListener {
  receive(packet: Uint8Array): void;
  /** Called once, whichever end closed the link or when it could not be opened. */
  closed(): void;
}

/** One end of a connection that delivers whole packets, once each and in order. */
export interface Link {
  /** Bytes that were sent but that the network has not taken yet. */
  readonly backlogBytes: number;
  /** Replaces the listener. Set the first one before yielding to the event loop. */
  listen(listener: LinkListener): void;
  /** Never waits and never throws. The link keeps `packet`, so it must not be written to again. */
  send(packet: Uint8Array): void;
  /** Closes once what was sent is delivered. */
  close(): void;
  /** Closes now and discards the backlog, for a peer that has stopped reading. */
  abort(): void;
}

/** Starts to open a link. What is sent before it opens waits for it. */
export type Dial = (url: URL) => Link;
