import type { Client, ClientScript, Place } from "playhall/client";
import { messageOf } from "../../src/core/errors.ts";
import { loadScript } from "./load-script.ts";
import type { LoadingCover } from "./loading-cover.ts";
import { showState } from "./state-view.tsx";

/** Why a place cannot be shown. */
export interface ScriptFailure {
  readonly during: "load" | "run";
  readonly placeId: string;
  readonly message: string;
}

interface Visit {
  readonly controller: AbortController;
  script?: ClientScript;
  loadError?: unknown;
}

/** Runs one place's client script at a time, and leaves nothing of it on the page afterwards. */
export class PlaceHost {
  readonly #gameId: string;
  readonly #layer: HTMLElement;
  #visit: Visit = { controller: new AbortController() };

  constructor(gameId: string, layer: HTMLElement) {
    this.#gameId = gameId;
    this.#layer = layer;
  }

  /**
   * Loads the script that `start` will run. It never rejects: a player whose script is broken still enters,
   * and so hears of the reload that brings the fix.
   */
  async prepare(placeId: string): Promise<void> {
    this.clear();
    const visit = this.#visit;
    try {
      visit.script = (await loadScript(this.#gameId, placeId, visit.controller.signal)) ?? showState;
    } catch (error) {
      visit.loadError = error;
    }
  }

  /** Runs the prepared script at once, so that it misses no event. */
  start(
    client: Client,
    place: Place,
    cover: LoadingCover,
    onFailure: (failure: ScriptFailure) => void,
  ): void {
    const { controller, script, loadError } = this.#visit;
    const { signal } = controller;
    const fail = (during: ScriptFailure["during"], error: unknown): void => {
      if (signal.aborted) return;
      console.error(error);
      this.clear();
      onFailure({ during, placeId: place.placeId, message: messageOf(error) });
    };
    if (!script) {
      fail("load", loadError);
      return;
    }

    const root = this.#layer.appendChild(document.createElement("div"));
    root.className = "ph-stage";
    const run = async (): Promise<unknown> =>
      script({ client, place, root, loading: cover.lend(signal), signal });
    run().catch((error) => fail("run", error));
  }

  clear(): void {
    this.#visit.controller.abort();
    this.#visit = { controller: new AbortController() };
    this.#layer.replaceChildren();
  }
}
