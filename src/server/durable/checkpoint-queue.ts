import { type Deferred, defer } from "../../core/deferred.ts";
import type { CatalogApi, CheckpointWrite } from "../../protocol/fleet-api.ts";

interface Queued {
  readonly write: CheckpointWrite;
  readonly outcome: Deferred<boolean>;
}

const serversPerGroup = 32;
const batchWrites = 1000;
const batchCharacters = 8_000_000;

/** Sends a worker's checkpoints, many to a commit. Each server has at most one here, which bounds the queue. */
export class CheckpointQueue {
  readonly #catalog: CatalogApi;
  readonly #queued: Queued[] = [];
  #isSending = false;
  #joined = 0;

  constructor(catalog: CatalogApi) {
    this.#catalog = catalog;
  }

  /**
   * Servers of one group are saved in the same tick, because a commit costs far more than a row. Groups take
   * turns, so that no tick has to save them all.
   */
  joinGroup(): number {
    return Math.floor(this.#joined++ / serversPerGroup);
  }

  /** Resolves to false if a later copy of the server has taken over its save. */
  write(write: CheckpointWrite): Promise<boolean> {
    const outcome = defer<boolean>();
    this.#queued.push({ write, outcome });
    if (!this.#isSending) void this.#send();
    return outcome.promise;
  }

  async #send(): Promise<void> {
    this.#isSending = true;
    // The other servers of this tick come first.
    await Promise.resolve();
    while (this.#queued.length > 0) {
      const batch = this.#takeBatch();
      try {
        const refused = new Set(await this.#catalog.writeCheckpoints(batch.map(({ write }) => write)));
        for (const { write, outcome } of batch) outcome.resolve(!refused.has(write.saveId));
      } catch (error) {
        for (const { outcome } of batch) outcome.reject(error);
      }
    }
    this.#isSending = false;
  }

  #takeBatch(): Queued[] {
    // Two copies of one server go in separate batches, so that each hears its own verdict.
    const saveIds = new Set<string>();
    let characters = 0;
    for (const { write } of this.#queued) {
      if (saveIds.size === batchWrites || characters > batchCharacters || saveIds.has(write.saveId)) break;
      saveIds.add(write.saveId);
      characters += write.body.length;
    }
    return this.#queued.splice(0, saveIds.size);
  }
}
