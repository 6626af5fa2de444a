import { nearest } from "./nearest.ts";

/** What one setting accepts. */
export interface Rule<T> {
  /** Completes "It must be …". */
  readonly expected: string;
  /** The value in its normal form, or undefined if it is not acceptable. */
  accept(value: unknown): T | undefined;
  /** What text stands for, as flags and variables have no other type. Without this, it stands for itself. */
  fromText?(text: string): unknown;
  /** What a refused value was probably meant to be. */
  guess?(value: unknown): unknown;
}

export function wholeNumber(min: number, max: number): Rule<number> {
  return numeric(`a whole number from ${min} to ${max}`, min, max, Number.isInteger);
}

export function seconds(max: number): Rule<number> {
  return numeric(`a number of seconds from 0 to ${max}`, 0, max, Number.isFinite);
}

function numeric(expected: string, min: number, max: number, isKind: (n: number) => boolean): Rule<number> {
  // `Number` alone would read "" as 0 and "0x10" as 16.
  const fromText = (text: string) =>
    /^(\d+(_\d+)*(\.\d+)?|\.\d+)$/.test(text) ? Number(text.replaceAll("_", "")) : text;
  return {
    expected,
    accept: (value) =>
      typeof value === "number" && isKind(value) && value >= min && value <= max ? value : undefined,
    fromText,
    guess: (value) => (typeof value === "string" ? fromText(value.trim()) : undefined),
  };
}

/** A rule for text, which `normalise` trims into shape or refuses. */
export function textRule<T>(expected: string, normalise: (text: string) => T | undefined): Rule<T> {
  return { expected, accept: (value) => (typeof value === "string" ? normalise(value.trim()) : undefined) };
}

export function text(min: number, max: number): Rule<string> {
  return textRule(`text of ${min} to ${max} characters`, (value) => {
    const { length } = [...value];
    return length >= min && length <= max ? value.normalize() : undefined;
  });
}

export function oneOf<const T extends string>(choices: readonly T[]): Rule<T> {
  return {
    ...textRule(`one of ${choices.join(", ")}`, (value) => choices.find((c) => c === value.toLowerCase())),
    guess: (value) => (typeof value === "string" ? nearest(value, choices) : undefined),
  };
}
