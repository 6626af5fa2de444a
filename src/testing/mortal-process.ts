import type { Cancel, Clock } from "../core/clock.ts";
import type { Link } from "../net/link.ts";

/** What ties a simulated process to the world. Once killed, nothing reaches it and nothing leaves it. */
export class MortalProcess {
  readonly clock: Clock;
  // Its timers, and the requests that it has yet to answer.
  readonly #cancels = new Set<Cancel>();
  readonly #links = new Set<Link>();
  #isAlive = true;

  constructor(clock: Clock) {
    this.clock = {
      now: () => clock.now(),
      epochTime: () => clock.epochTime(),
      after: (seconds, callback) => {
        if (!this.#isAlive) return () => {};
        const cancelTimer = clock.after(seconds, () => {
          this.#cancels.delete(cancel);
          callback();
        });
        const cancel = (): void => {
          this.#cancels.delete(cancel);
          cancelTimer();
        };
        this.#cancels.add(cancel);
        return cancel;
      },
    };
  }

  get isAlive(): boolean {
    return this.#isAlive;
  }

  /** The process's end of a link. */
  own(link: Link): Link {
    this.#links.add(link);
    return {
      get backlogBytes() {
        return link.backlogBytes;
      },
      send: (packet) => link.send(packet),
      close: () => link.close(),
      abort: () => link.abort(),
      listen: (listener) =>
        link.listen({
          receive: (packet) => this.#isAlive && listener.receive(packet),
          closed: () => this.#links.delete(link) && listener.closed(),
        }),
    };
  }

  /** Answers a request from outside, which fails if the process is dead or dies first. */
  whileAlive<T>(answer: () => T | Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const refuse = (): void => reject(new Error("the fleet is down"));
      if (!this.#isAlive) return refuse();
      this.#cancels.add(refuse);
      Promise.resolve(answer())
        .then(resolve, reject)
        .finally(() => this.#cancels.delete(refuse));
    });
  }

  /** The same calls, which once the process is dead are neither made nor answered. */
  guard<Api extends object>(api: Api): Api {
    const never = new Promise<never>(() => {});
    const guarded =
      (call: (...args: unknown[]) => Promise<unknown>) =>
      (...args: unknown[]) =>
        this.#isAlive ? call.apply(api, args).finally(() => this.#isAlive || never) : never;
    const names = [...Object.keys(api), ...Object.getOwnPropertyNames(Object.getPrototypeOf(api))];
    const calls = names
      .filter((name) => !(name in Object.prototype))
      .map((name) => [name, guarded(Reflect.get(api, name) as never)]);
    return Object.fromEntries(calls);
  }

  /** @param lastPacketsLeave Whether what it has sent is still delivered, as after a clean exit. */
  kill(lastPacketsLeave: boolean): void {
    const links = [...this.#links];
    this.#isAlive = false;
    this.#links.clear();
    for (const cancel of this.#cancels) cancel();
    for (const link of links) link[lastPacketsLeave ? "close" : "abort"]();
  }
}
