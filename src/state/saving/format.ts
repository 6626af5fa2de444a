import type { PathKey } from "../schema/refusal.ts";

// Every later release must read this format, so it may gain optional keys and nothing else.

/** What `saveStruct` writes. */
export interface SavedStruct {
  /** Structs and maps as objects, and lists and sets as arrays. */
  readonly values: Record<string, unknown>;
  readonly notes?: readonly Note[];
}

/** What JSON cannot say of one struct or collection. Most need no note. */
export interface Note {
  /** The keys and indexes that lead to it in `values`. */
  at: readonly PathKey[];
  /** The parts that are bytes, written as base64. */
  bytes?: PathKey[];
  /** The parts that are undefined, written as null. An optional field with no default is just left out. */
  absent?: PathKey[];
  /** The player that a struct was given to by `setOwner`. */
  owner?: string;
  /** A map's keys, where an object would put them in another order. */
  order?: string[];
  /** The keys of a filtered map that are in each player's view. */
  views?: [playerId: string, keys: string[]][];
  /** The numbers by which clients know the items of a list or a set, unless they count up from 0. */
  serials?: Run[];
  /** The number for the next item, whenever `serials` is given. */
  nextSerial?: number;
}

/** Numbers that count up. */
export type Run = [first: number, count: number];

export function toRuns(serials: readonly number[]): Run[] {
  const runs: Run[] = [];
  for (const serial of serials) {
    const last = runs.at(-1);
    if (last !== undefined && last[0] + last[1] === serial) last[1]++;
    else runs.push([serial, 1]);
  }
  return runs;
}

export function fromRuns(runs: readonly Run[]): number[] {
  return runs.flatMap(([first, count]) => Array.from({ length: count }, (_, offset) => first + offset));
}

export function toBase64(bytes: Uint8Array): string {
  // Each byte is an argument, so long arrays go in pieces.
  const pieceBytes = 8192;
  let text = "";
  for (let start = 0; start < bytes.length; start += pieceBytes) {
    text += Reflect.apply(String.fromCharCode, undefined, bytes.subarray(start, start + pieceBytes));
  }
  return btoa(text);
}

export function fromBase64(text: string): Uint8Array {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}
