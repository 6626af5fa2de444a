import { type FieldType, watch } from "../index.ts";
import { mirrorNodeOf } from "../mirror/node.ts";
import { type CollectionType, isNodeType, ListType, MapType } from "../schema/collections.ts";
import type { Properties } from "../schema/layout.ts";
import { StructType } from "../schema/structs.ts";
import { concrete } from "./model.ts";

/** A copy of part of a client's state that is kept up to date by callbacks and by nothing else. */
export function shadowOf(declared: FieldType, value: unknown): unknown {
  if (value === undefined || !isNodeType(declared)) return value;
  const type = concrete(declared, value);
  if (type instanceof StructType) return shadowStruct(type, value as Properties);
  const { item } = type as CollectionType;
  if (type instanceof ListType) return shadowList(item, value as unknown[]);
  return type instanceof MapType
    ? shadowMap(item, value as Map<string, unknown>)
    : shadowSet(item, value as Set<unknown>);
}

/** Every struct and collection at or under a value of a client's state. */
export function partsOf(value: unknown): object[] {
  if (!mirrorNodeOf(value)) return [];
  const children =
    value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value as object);
  return [value as object, ...children.flatMap(partsOf)];
}

/** How many of `parts` fire `changed` while `work` runs. */
export function callbacksDuring(parts: readonly object[], work: () => void): number {
  let count = 0;
  const stops = parts.map((part) => watch(part).changed.on(() => count++));
  work();
  for (const stop of stops) stop();
  return count;
}

function check(condition: boolean, fault: string): void {
  if (!condition) throw new Error(fault);
}

function shadowStruct(type: StructType, struct: Properties): Properties {
  const shadow: Properties = {};
  for (const { name, type: fieldType } of type.layout.fields) {
    if (fieldType.visibility === "private") continue;
    let seen = struct[name];
    shadow[name] = shadowOf(fieldType, seen);
    watch(struct)
      .field(name)
      .on((value, previous) => {
        check(previous === seen && value !== previous, `${name} gave the wrong previous value`);
        seen = value;
        shadow[name] = shadowOf(fieldType, value);
      });
  }
  return shadow;
}

function shadowList(itemType: FieldType, list: unknown[]): unknown[] {
  const shadow: unknown[] = [];
  const seen: unknown[] = [];
  const { removed, replaced, reordered } = watch(list);
  watch(list).each((item, index) => {
    seen.splice(index, 0, item);
    shadow.splice(index, 0, shadowOf(itemType, item));
  });
  removed.on((item, index) => {
    check(seen.splice(index, 1)[0] === item, "removed gave the wrong item");
    shadow.splice(index, 1);
  });
  replaced.on((item, index, previous) => {
    check(seen.splice(index, 1, item)[0] === previous, "replaced gave the wrong previous item");
    shadow[index] = item;
  });
  reordered.on((order) => {
    for (const array of [seen, shadow]) array.splice(0, array.length, ...order.map((from) => array[from]));
  });
  return shadow;
}

/** Callbacks do not tell the order of a map or a set, so these two take it from the original. */
function shadowMap(itemType: FieldType, map: Map<string, unknown>): Iterable<unknown> {
  const shadow = new Map<string, unknown>();
  watch(map).each((item, key) => {
    check(!shadow.has(key), "a key was added twice");
    shadow.set(key, shadowOf(itemType, item));
  });
  watch(map).removed.on((_item, key) => check(shadow.delete(key), "an unknown key was removed"));
  watch(map).replaced.on((item, key) => shadow.set(key, item));
  return { [Symbol.iterator]: () => inOrderOf(map, shadow).values() };
}

function shadowSet(itemType: FieldType, set: Set<unknown>): Iterable<unknown> {
  const shadow = new Map<unknown, unknown>();
  watch(set).each((item) => shadow.set(item, shadowOf(itemType, item)));
  watch(set).removed.on((item) => check(shadow.delete(item), "an unknown item was removed"));
  return {
    [Symbol.iterator]: () =>
      inOrderOf(set, shadow)
        .map(([, item]) => item)
        .values(),
  };
}

function inOrderOf<Key>(original: { keys(): Iterable<Key> }, shadow: Map<Key, unknown>): [Key, unknown][] {
  const keys = [...original.keys()];
  return [...shadow].sort(([a], [b]) => keys.indexOf(a) - keys.indexOf(b));
}
