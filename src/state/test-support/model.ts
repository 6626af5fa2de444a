import type { FieldType } from "../index.ts";
import { CollectionType, isNodeType, MapType } from "../schema/collections.ts";
import type { Properties } from "../schema/layout.ts";
import { FixedType } from "../schema/numbers.ts";
import { required } from "../schema/optional.ts";
import { StructType, UnionType } from "../schema/structs.ts";

/** The type of one particular value: not optional, and not a union. */
export function concrete(type: FieldType, value: unknown): FieldType {
  const present = required(type);
  if (!(present instanceof UnionType) || value === undefined) return present;
  return present.variants[
    present.tags.values.indexOf((value as Properties)[present.tag] as string)
  ] as StructType;
}

/** A struct or collection of the live state, with its counterpart in plain JavaScript. */
export interface Pair<Value = unknown> {
  readonly type: FieldType;
  readonly live: Value;
  readonly model: Value;
}

/** Every struct and collection at or under `pair`. */
export function pairsIn({ type: declared, live, model }: Pair): Pair[] {
  if (model === undefined || !isNodeType(declared)) return [];
  const type = concrete(declared, model);
  const itemsOf = (value: unknown) => [...(value as unknown[]).values()];
  const children =
    type instanceof StructType
      ? type.layout.fields.map(({ name, type }) => ({
          type,
          live: (live as Properties)[name],
          model: (model as Properties)[name],
        }))
      : itemsOf(model).map((item, index) => ({
          type: (type as CollectionType).item,
          live: itemsOf(live)[index],
          model: item,
        }));
  return [{ type, live, model }, ...children.flatMap(pairsIn)];
}

/** Decides what one player is due, from the model alone. */
export interface Audience {
  readonly playerId: string;
  readonly owners: WeakMap<object, string>;
  readonly view: ReadonlySet<unknown>;
}

/**
 * A value in a form that can be compared, with maps and sets as arrays so that their order counts.
 *
 * @param side `"server"` and `"client"` keep all that is there. An audience makes a model into what it is
 * due.
 */
export function comparable(
  declared: FieldType,
  value: unknown,
  side: "server" | "client" | Audience,
  inheritedOwner?: string,
): unknown {
  if (value === undefined) return undefined;
  const type = concrete(declared, value);
  const audience = typeof side === "object" ? side : undefined;
  if (type instanceof StructType) {
    const owner = audience?.owners.get(value as object) ?? inheritedOwner;
    return type.layout.fields.map(({ name, type }) => {
      const isDue =
        type.visibility === "public" || (type.visibility === "owner" && owner === audience?.playerId);
      const isThere = side !== "client" || Object.hasOwn(value as object, name);
      const field = isThere && (isDue || !audience) ? (value as Properties)[name] : undefined;
      return [name, comparable(type, field, side, owner)];
    });
  }
  if (type instanceof MapType) {
    const entries = [...(value as Map<string, unknown>)]
      .filter(([, item]) => !type.isFiltered || !audience || audience.view.has(item))
      .map(
        ([key, item]) =>
          [key, comparable(type.item, item, side, type.isOwnedByKey ? key : inheritedOwner)] as const,
      );
    return type.isFiltered && side !== "server" ? entries.sort(([a], [b]) => (a < b ? -1 : 1)) : entries;
  }
  if (type instanceof CollectionType) {
    return [...(value as unknown[])].map((item) => comparable(type.item, item, side, inheritedOwner));
  }
  if (type instanceof FixedType && audience) return Math.round((value as number) / type.step) * type.step + 0;
  return value;
}
