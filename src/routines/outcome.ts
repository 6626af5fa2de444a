import { hasCode, messageOf, PlayhallError } from "../core/errors.ts";
import { limits } from "../core/limits.ts";
import { storableToJson } from "../core/storable.ts";

interface SavedError {
  readonly name: string;
  readonly message: string;
  readonly code?: string | undefined;
}

/** How an operation ended, as plain data. */
export interface Outcome {
  readonly value?: unknown;
  readonly error?: SavedError;
  readonly isCancelled?: true;
}

// Kept off the save, and out of the way of a copy, but there for the log the first time.
const stackKey = Symbol("stack");

/** A copy that shares nothing with `value`. @throws `invalid-value` or `too-large` */
export function copyStorable<T>(value: T, name: string): T {
  return value === undefined ? value : JSON.parse(storableToJson(value, name, limits.recordedValueBytes));
}

export function failed(thrown: unknown): Outcome {
  const name = thrown instanceof Error ? thrown.name : "Error";
  const error = {
    name,
    message: messageOf(thrown),
    code: thrown instanceof PlayhallError ? thrown.code : undefined,
  };
  return { error: Object.defineProperty(error, stackKey, { value: (thrown as Error | undefined)?.stack }) };
}

/** The outcome of `work`, which fails if its result cannot be stored. */
export function attempt(work: () => unknown, resultName: string): Outcome {
  try {
    return { value: copyStorable(work(), resultName) };
  } catch (thrown) {
    return failed(thrown);
  }
}

/**
 * Returns or throws what the outcome holds. It is a copy the first time too, so that a routine behaves
 * the same whether or not it has been restored.
 */
export function deliver({ value, error, isCancelled }: Outcome): unknown {
  if (isCancelled) throw cancellation();
  if (!error) return typeof value === "object" ? structuredClone(value) : value;
  const { name, message, code } = error;
  const thrown =
    code === undefined ? Object.assign(new Error(message), { name }) : new PlayhallError(code, message);
  thrown.stack = Reflect.get(error, stackKey) ?? thrown.stack;
  throw thrown;
}

export function cancellation(): PlayhallError {
  return new PlayhallError("cancelled", "The routine was cancelled");
}

export function isCancellation(thrown: unknown): boolean {
  return hasCode(thrown, "cancelled");
}
