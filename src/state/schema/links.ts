import type { FieldType } from "./field-type.ts";
import { Refusal } from "./refusal.ts";

/**
 * The key under which a value in the server's state refers to the node that tracks it.
 * Its description is what the engine prints when `Object.assign` copies one live struct into another.
 */
export const nodeKey: unique symbol = Symbol("live state: copy from t.plain(struct)");

/** The key under which a struct that `t.create` made outside any state names its layout. */
export const draftKey: unique symbol = Symbol("draft");

/** As much of a tracked node as code outside the tracker may know. */
export interface Link {
  readonly type: FieldType;
  readonly live: object;
}

/** The node behind a live value, or behind `{ ...struct }`, which copies the link and none of the fields. */
export function linkOf(value: unknown): Link | undefined {
  return typeof value === "object" && value !== null ? (value as { [nodeKey]?: Link })[nodeKey] : undefined;
}

export function draftLayoutOf(value: object): unknown {
  return (value as { [draftKey]?: unknown })[draftKey];
}

/** Whether `value` is a struct, map, list or set of the server's state. */
export function isStateNode(value: unknown): boolean {
  return value !== undefined && linkOf(value)?.live === value;
}

/** Whether `value` was made by `{ ...struct }` from a struct of the server's state, and so lacks its fields. */
export function isSpreadStruct(value: unknown): boolean {
  const link = linkOf(value);
  return link !== undefined && link.live !== value;
}

export function refuseSpread(value: unknown): void {
  if (!isSpreadStruct(value)) return;
  throw new Refusal("was spread from a struct of the state, which copies no fields; spread t.plain(struct)");
}
