/** Runs jobs that share a key one at a time, in order of arrival. Jobs with no key in common overlap. */
export class KeyedLock {
  readonly #lastJobs = new Map<string, Promise<unknown>>();

  /** A job queues for all of its keys at once, so two jobs can never wait for each other. */
  run<T>(keys: readonly string[], job: () => Promise<T>): Promise<T> {
    const result = Promise.all(keys.map((key) => this.#lastJobs.get(key))).then(job);
    const release = (): void => {
      for (const key of keys) if (this.#lastJobs.get(key) === finished) this.#lastJobs.delete(key);
    };
    const finished = result.then(release, release);
    for (const key of keys) this.#lastJobs.set(key, finished);
    return result;
  }
}
