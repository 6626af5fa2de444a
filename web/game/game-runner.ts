import type { Client, End, Failure, Place } from "playhall/client";
import { hasCode, toFailure } from "../../src/core/errors.ts";
import { Emitter } from "../../src/core/signal.ts";
import { signIn } from "../common/guest.ts";
import type { LoadingCover } from "./loading-cover.ts";
import type { PlaceHost, ScriptFailure } from "./place-host.ts";

/** What the player should be shown, apart from the place itself. */
export type Status =
  | { readonly kind: "entering" | "reconnecting" }
  | { readonly kind: "playing"; readonly place: Place }
  | { readonly kind: "rejoining"; readonly end: End; readonly obstacle?: Failure }
  | { readonly kind: "ended"; readonly end: End }
  | { readonly kind: "refused"; readonly failure: Failure }
  | { readonly kind: "broken"; readonly failure: ScriptFailure };

const firstWaitMs = 250;
const longestWaitMs = 5000;
// A stay shorter than this does not reset the backoff, or a server that fails on entry would be hammered.
const steadyStayMs = 5000;

/** Presses Play, follows the player from place to place, and gets them back in after an outage. */
export class GameRunner {
  readonly changed: Emitter<[Status]> = new Emitter();
  readonly notices: Emitter<[Failure]> = new Emitter();

  readonly #gameId: string;
  readonly #places: PlaceHost;
  readonly #loading: LoadingCover;
  #status: Status = { kind: "entering" };
  // One press of Play and the stay that follows. Whatever an aborted attempt still reports is ignored.
  #attempt = new AbortController();
  #rejoins = 0;

  constructor(gameId: string, places: PlaceHost, loading: LoadingCover) {
    this.#gameId = gameId;
    this.#places = places;
    this.#loading = loading;
  }

  get status(): Status {
    return this.#status;
  }

  play(): void {
    this.#reset({ kind: "entering" });
    this.#loading.show("Finding you a seat…");
    this.#rejoins = 0;
    this.#enter((error) => this.#reset({ kind: "refused", failure: toFailure(error) }));
  }

  leave(): void {
    this.#reset({ kind: "ended", end: { reason: "left", message: "You left" } });
  }

  #enter(onError: (error: unknown) => void): void {
    const { signal } = this.#attempt;
    this.#takeSeat(signal).catch((error) => {
      if (!signal.aborted) onError(error);
    });
  }

  async #takeSeat(signal: AbortSignal): Promise<void> {
    // Signing in afresh each time also covers a fleet that came back with another database.
    const client = await signIn((destination) =>
      signal.aborted ? undefined : this.#places.prepare(destination),
    );
    if (signal.aborted) return client.close();
    signal.addEventListener("abort", () => void client.close());

    const first = await client.play(this.#gameId);
    if (signal.aborted) return;
    const enteredAt = performance.now();
    client.moving.on(() => this.#coverMove());
    client.moved.on((place) => this.#show(client, place));
    client.disconnected.on((end) => {
      if (signal.aborted) return;
      if (performance.now() - enteredAt > steadyStayMs) this.#rejoins = 0;
      if (end.reason === "stopped" || end.reason === "lost") this.#rejoin(end);
      else this.#reset({ kind: "ended", end });
    });
    this.#show(client, first);
  }

  #show(client: Client, place: Place): void {
    place.notices.on((notice) => this.notices.emit(notice));
    const followConnection = (): void => {
      if (this.#status.kind !== "broken") this.#showConnection(place);
    };
    place.dropped.on(followConnection);
    place.returned.on(followConnection);
    place.updated.on(() => void this.#runAgain(client, place));

    // A server may send a player on in the very packet that admits them.
    if (place.status === "ended") this.#coverMove();
    else if (this.#places.isPreparedFor(place)) this.#run(client, place);
    // A deploy moved the server while the player was on the way to it.
    else void this.#runAgain(client, place);
  }

  #run(client: Client, place: Place): void {
    this.#showConnection(place);
    this.#places.start(client, place, this.#loading, (failure) => this.#set({ kind: "broken", failure }));
    this.#loading.hide();
  }

  /** Ends the script's visit but not the player's stay, and runs the script that now goes with the server. */
  async #runAgain(client: Client, place: Place): Promise<void> {
    const preparing = this.#places.prepare(place);
    this.#loading.show("Updating…");
    this.#set({ kind: "entering" });
    if ((await preparing) && place.status !== "ended") this.#run(client, place);
  }

  #showConnection(place: Place): void {
    this.#set(place.status === "connected" ? { kind: "playing", place } : { kind: "reconnecting" });
  }

  #coverMove(): void {
    this.#places.clear();
    this.#loading.show("On your way…");
    this.#set({ kind: "entering" });
  }

  #rejoin(end: End, obstacle?: Failure): void {
    this.#reset({ kind: "rejoining", end, obstacle });
    const retry = (error: unknown): void => {
      const failure = toFailure(error);
      if (hasCode(error, "kicked", "bad-request", "protocol-mismatch"))
        this.#reset({ kind: "refused", failure });
      else this.#rejoin(end, failure.code === "unreachable" ? undefined : failure);
    };
    // Jitter keeps all the players of a restarted fleet from knocking at the same moment.
    const waitMs = Math.min(longestWaitMs, firstWaitMs * 2 ** this.#rejoins++) * (0.5 + Math.random() / 2);
    const timer = setTimeout(() => this.#enter(retry), waitMs);
    this.#attempt.signal.addEventListener("abort", () => clearTimeout(timer));
  }

  /** Ends the current attempt, with its seat, its script and its timer. */
  #reset(status: Status): void {
    this.#attempt.abort();
    this.#attempt = new AbortController();
    this.#places.clear();
    this.#loading.hide();
    this.#set(status);
  }

  #set(status: Status): void {
    this.#status = status;
    this.changed.emit(status);
  }
}
