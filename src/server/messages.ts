import type { Cancel } from "../core/clock.ts";
import { errorCodes, type Failure, hasCode, PlayhallError, toFailure } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import type { Contract } from "../protocol/contract.ts";
import type { Message } from "../protocol/notes.ts";
import type { Player } from "./api.ts";
import type { Connection } from "./connection.ts";
import type { ScriptErrors } from "./script-errors.ts";
import { findSchema, serializeForClient, validate } from "./validate.ts";

export type MessageHandler = (player: Player, data: unknown) => unknown;

const tooManyOpen: Failure = {
  code: "rate-limited",
  message: `${limits.openMessages} earlier messages are still being handled`,
};

/** Validates clients' messages, runs their handlers and answers. */
export class Messages {
  readonly #contract: Contract;
  readonly #errors: ScriptErrors;
  readonly #handlers = new Map<string, MessageHandler>();

  constructor(contract: Contract, errors: ScriptErrors) {
    this.#contract = contract;
    this.#errors = errors;
  }

  handle(name: string, handler: MessageHandler): Cancel {
    findSchema(this.#contract.messages, "message", name);
    this.#handlers.set(name, handler);
    return () => {
      if (this.#handlers.get(name) === handler) this.#handlers.delete(name);
    };
  }

  /** Never throws. Calls `onFinished` once the handler has finished, which may be later. */
  dispatch(player: Player, message: Message, connection: Connection, onFinished: () => void): void {
    if (connection.openMessages >= limits.openMessages) {
      connection.refuse(message.id, tooManyOpen);
      return;
    }
    const run = this.#prepare(message, connection);
    if (!run) return;

    const finish = (): void => {
      connection.messageFinished();
      onFinished();
    };
    const fail = (thrown: unknown): void => {
      this.#fail(message, connection, thrown);
      finish();
    };
    const answer = (result: unknown): void => {
      this.#answer(message, connection, result);
      finish();
    };
    connection.messageOpened();
    try {
      const result = run(player);
      if (result instanceof Promise) result.then(answer).catch(fail);
      else answer(result);
    } catch (thrown) {
      fail(thrown);
    }
  }

  /** The handler with its validated data, or undefined once the message has been refused. */
  #prepare(message: Message, connection: Connection): ((player: Player) => unknown) | undefined {
    const { name } = message;
    try {
      const schema = findSchema(this.#contract.messages, "message", name);
      const data = validate(schema, message.data, "invalid-message", `Message "${name}"`);
      const handler = this.#handlers.get(name);
      if (!handler) throw new PlayhallError("unknown-message", `The server has no handler for "${name}"`);
      return (player) => handler(player, data);
    } catch (thrown) {
      if (hasCode(thrown, "unknown-message", "invalid-message"))
        connection.refuse(message.id, toFailure(thrown));
      else this.#fail(message, connection, thrown);
      return undefined;
    }
  }

  #answer({ id, name }: Message, connection: Connection, result: unknown): void {
    if (id === undefined) return;
    const { answers } = this.#contract;
    const subject = `The answer to "${name}"`;
    const schema = Object.hasOwn(answers, name) ? answers[name] : undefined;
    const data = schema ? validate(schema, result, "invalid-value", subject) : result;
    connection.queueJson(serializeForClient({ type: "answer", id, data }, subject));
  }

  #fail({ id, name }: Message, connection: Connection, thrown: unknown): void {
    const isPlayhallError = thrown instanceof PlayhallError;
    const isGamesRefusal = isPlayhallError && !errorCodes.some((code) => code === thrown.code);
    if (!isGamesRefusal) this.#errors.report(`The handler of "${name}"`, thrown);
    // Any other error's text may hold anything, so it stays in the log.
    const failure: Failure = isPlayhallError
      ? toFailure(thrown)
      : { code: "handler-failed", message: `The server failed to handle "${name}"; its log says why` };
    connection.queue({ type: "refusal", id, ...failure });
  }
}
