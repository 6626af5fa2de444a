import { limits } from "../../core/limits.ts";
import type { Rule } from "../settings/rules.ts";

/** Ids are folder names and appear in URLs and logs, so they hold nothing that any of those must escape. */
export function isId(value: unknown): value is string {
  return typeof value === "string" && value.length <= limits.idCharacters && /^[a-z\d][\w-]*$/i.test(value);
}

/** The closest thing to `name` that could be an id: "Café Royal" gives "cafe-royal". */
export function toId(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return (plain.match(/[a-z\d]+/g) ?? []).join("-").slice(0, limits.idCharacters);
}

/** "tick-tock" gives "Tick Tock". */
export function titleOf(id: string): string {
  const words = id.match(/[^-_]+/g) ?? [];
  return words.map((word) => word.charAt(0).toUpperCase() + word.slice(1)).join(" ");
}

const alphabet = `up to ${limits.idCharacters} letters (a to z), digits, "-" and "_", starting with a letter or digit`;

export const idRule: Rule<string> = {
  expected: `text of ${alphabet}`,
  accept: (value) => (isId(value) ? value : undefined),
  guess: (value) =>
    typeof value === "string" || typeof value === "number" ? toId(String(value)) : undefined,
};

export const idListRule: Rule<readonly string[]> = {
  expected: `a list of 1 to ${limits.placesPerGame} ids, each ${alphabet}`,
  accept(value) {
    const isList = Array.isArray(value) && value.length > 0 && value.length <= limits.placesPerGame;
    return isList && value.every(isId) ? value : undefined;
  },
  guess(value) {
    const items = typeof value === "string" ? value.split(",") : value;
    return Array.isArray(items)
      ? items.map((item) => idRule.accept(item) ?? idRule.guess?.(item))
      : undefined;
  },
};
