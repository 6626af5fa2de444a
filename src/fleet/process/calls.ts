import { type Deferred, defer } from "../../core/deferred.ts";
import { type Failure, fromFailure, type PlayhallError, toFailure } from "../../core/errors.ts";

export type CallMessage =
  | { readonly kind: "call"; readonly id: number; readonly method: string; readonly args: unknown[] }
  | { readonly kind: "result"; readonly id: number; readonly result: unknown }
  | { readonly kind: "failure"; readonly id: number; readonly failure: Failure };

type Method = (...args: never[]) => Promise<unknown>;

/** One end of calls in both directions over a channel of messages. `Remote` is what the other end offers. */
export class Calls<Remote extends Record<keyof Remote, Method>> {
  readonly #local: object;
  readonly #post: (message: CallMessage) => void;
  readonly #open = new Map<number, Deferred<unknown>>();
  #lastId = 0;
  #closedBy: PlayhallError | undefined;

  constructor(local: object, post: (message: CallMessage) => void) {
    this.#local = local;
    this.#post = post;
  }

  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): ReturnType<Remote[Name]> {
    const outcome = defer<unknown>();
    if (this.#closedBy) {
      outcome.reject(this.#closedBy);
    } else {
      this.#open.set(++this.#lastId, outcome);
      this.#post({ kind: "call", id: this.#lastId, method, args });
    }
    return outcome.promise as ReturnType<Remote[Name]>;
  }

  receive(message: CallMessage): void {
    if (message.kind === "call") {
      void this.#answer(message.id, message.method, message.args);
      return;
    }
    const outcome = this.#open.get(message.id);
    this.#open.delete(message.id);
    if (message.kind === "result") outcome?.resolve(message.result);
    else outcome?.reject(fromFailure(message.failure));
  }

  /** Open calls, and any made later, reject with `error`. */
  close(error: PlayhallError): void {
    this.#closedBy = error;
    for (const outcome of this.#open.values()) outcome.reject(error);
    this.#open.clear();
  }

  async #answer(id: number, method: string, args: unknown[]): Promise<void> {
    try {
      const result = await Reflect.apply(Reflect.get(this.#local, method), this.#local, args);
      this.#post({ kind: "result", id, result });
    } catch (error) {
      this.#post({ kind: "failure", id, failure: toFailure(error) });
    }
  }
}
