// The bodies of the catalog's HTTP routes for players.

export interface Identity {
  readonly id: string;
  readonly name: string;
}

export interface SignIn {
  readonly player: Identity;
  readonly token: string;
}

/** A game as players see it listed. */
export interface GameSummary {
  readonly id: string;
  readonly title: string;
  readonly description: string;
}

/** The way to a player's seat. */
export interface Directions {
  readonly gameId: string;
  readonly placeId: string;
  /** The same for as long as it is the same server, through its restores and moves. */
  readonly stay: string;
  /** Names the place's client script. */
  readonly build: string;
  /** The server's URL, which may be relative to the catalog's. */
  readonly address: string;
  /** Absent under `serve`. */
  readonly ticket?: string | undefined;
}
