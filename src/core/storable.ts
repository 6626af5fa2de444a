import { PlayhallError } from "./errors.ts";
import { limits } from "./limits.ts";

/** Text, finite numbers, flags, null, and lists and plain objects of those: whatever JSON keeps whole. */
export type Storable =
  string | number | boolean | null | readonly Storable[] | { readonly [key: string]: Storable | undefined };

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** A short account of a value, for error messages. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return "a list";
  return isPlainObject(value) ? "an object" : `an instance of ${value.constructor?.name || "a class"}`;
}

export function isOverUtf8Bytes(text: string, maxBytes: number): boolean {
  // A UTF-16 unit takes three bytes at most, so short texts need no measuring.
  return text.length * 3 > maxBytes && new TextEncoder().encode(text).length > maxBytes;
}

/**
 * The JSON text of a storable value. A property that is `undefined` counts as absent.
 *
 * @param name What error messages call the value.
 * @throws `invalid-value`, naming the path of the part that cannot be stored; `too-large` past `maxBytes`.
 */
export function storableToJson(value: unknown, name: string, maxBytes: number): string {
  const tooLarge = () => new PlayhallError("too-large", `${name} is larger than ${maxBytes} bytes as JSON`);
  const parents: unknown[] = [];
  const keys: (string | number)[] = [];
  // Each part takes a byte at least, so this ends the walk early on a value that repeats its own parts.
  let partsLeft = maxBytes;

  const refuse = (reason: string): never => {
    const path = keys.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
    throw new PlayhallError("invalid-value", `${name}${path} cannot be stored: ${reason}`);
  };
  const checkChild = (key: string | number, child: unknown): void => {
    keys.push(key);
    check(child);
    keys.pop();
  };
  const check = (part: unknown): void => {
    if (--partsLeft < 0) throw tooLarge();
    if (part === null || typeof part === "string" || typeof part === "boolean" || Number.isFinite(part))
      return;
    if (parents.includes(part)) refuse("it contains itself");
    if (parents.length >= limits.storableDepth) refuse(`it is over ${limits.storableDepth} levels deep`);
    parents.push(part);
    if (Array.isArray(part)) {
      for (let index = 0; index < part.length; index++) checkChild(index, part[index]);
    } else if (isPlainObject(part)) {
      for (const [key, child] of Object.entries(part)) if (child !== undefined) checkChild(key, child);
    } else {
      refuse(`it is ${describeValue(part)}; use text, finite numbers, flags, lists and plain objects`);
    }
    parents.pop();
  };

  check(value);
  const json = JSON.stringify(value);
  if (isOverUtf8Bytes(json, maxBytes)) throw tooLarge();
  return json;
}
