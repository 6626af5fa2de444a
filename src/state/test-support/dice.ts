import { randomFraction, seededRandom } from "../../core/random.ts";
import { type FieldType, type StructType, t } from "../index.ts";
import { BytesType, StringType } from "../schema/blobs.ts";
import { CollectionType, ListType, MapType } from "../schema/collections.ts";
import { BoolType, EnumType, FixedType, FloatType, IntegerType } from "../schema/numbers.ts";
import { OptionalType } from "../schema/optional.ts";
import { StructType as Struct, UnionType } from "../schema/structs.ts";

export const playerIds = ["ada", "bo", "cy", "di"];
export const mapKeys = [...playerIds, "", "__proto__", "é", "\ud83d", "7", "3"];
const texts = ["", "a", "b", "héllo", "🙂", "\ud83d", "\ufeffmark", "\0", "long ".repeat(20)];
const fieldNames = ["id", "type", "size", "owner", "parent", "length", "constructor", 'a "b"', "c\\d", "0"];

/** Draws schemas and values from one seed. */
export class Dice {
  readonly #random;

  constructor(seed: number) {
    this.#random = seededRandom(seed);
  }

  fraction(): number {
    return randomFraction(this.#random);
  }

  below(limit: number): number {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  some<T>(most: number, make: () => T): T[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  /** A whole value, with real `Map`s and `Set`s, that `type` stores without changing it. */
  value(type: FieldType): unknown {
    if (type instanceof OptionalType) return this.chance(0.3) ? undefined : this.value(type.inner);
    if (type instanceof UnionType) return this.value(this.pick(type.variants));
    if (type instanceof Struct) {
      return Object.fromEntries(type.layout.fields.map((field) => [field.name, this.value(field.type)]));
    }
    if (!(type instanceof CollectionType)) return this.#leaf(type);
    const items = this.some(3, () => this.value(type.item));
    if (type instanceof MapType) return new Map(items.map((item) => [this.pick(mapKeys), item]));
    return type instanceof ListType ? items : new Set(items);
  }

  struct(depth: number): StructType {
    const field = (): FieldType => {
      const bare = this.#type(depth);
      const type = this.chance(0.15) ? bare.default(this.value(bare)) : bare;
      return this.chance(0.2) ? type.owner() : this.chance(0.1) ? type.private() : type;
    };
    return t.struct(Object.fromEntries(this.some(6, () => [this.pick(fieldNames), field()])));
  }

  #type(depth: number): FieldType {
    const type = depth === 0 || this.chance(0.4) ? this.#leafType() : this.#nodeType(depth - 1);
    return this.chance(0.15) ? t.optional(type) : type;
  }

  #nodeType(depth: number): FieldType {
    const variant = (kind: string) => this.struct(depth).extend({ kind: t.literal(kind) });
    const entity = () =>
      this.chance(0.7) ? this.struct(depth) : t.union("kind", [variant("a"), variant("b")]);
    return this.pick<() => FieldType>([
      entity,
      () => t.list(this.#type(depth)),
      () => t.list(entity()),
      () => t.set(this.pick([t.string(), t.int8(), t.bool(), entity()])),
      () => t.map(this.#type(depth), this.chance(0.5) ? { owner: "key" } : {}),
      () => t.map(entity(), this.chance(0.5) ? { view: true } : { view: true, owner: "key" }),
    ])();
  }

  #leafType(): FieldType {
    const simple = [t.bool, t.int8, t.uint8, t.int16, t.uint16, t.int32, t.uint32, t.float32, t.float64];
    const others = [t.string, t.bytes, t.json, () => t.enum(["x", "y", "z"]), () => t.fixed(-50, 950, 0.25)];
    return this.pick<() => FieldType>([...simple, ...others])();
  }

  #leaf(type: FieldType): unknown {
    if (type instanceof BoolType) return this.chance(0.5);
    if (type instanceof EnumType) return this.pick(type.values);
    if (type instanceof FloatType) return this.pick([0, 1.5, -3, Math.fround(this.fraction() * 1e9)]);
    if (type instanceof IntegerType || type instanceof FixedType) {
      // Near the ends as well as anywhere, so that differences of every size arise.
      const distance = this.fraction() * Math.min(type.max - type.min, this.pick([0, 4, 100, 3000, 2 ** 32]));
      const offset = type instanceof IntegerType ? Math.round(distance) : distance;
      return this.chance(0.7) ? type.min + offset : type.max - offset;
    }
    if (type instanceof StringType) return this.pick(texts);
    if (type instanceof BytesType) return Uint8Array.from(this.some(4, () => this.below(256)));
    return this.pick([null, 1, "a", [], { a: [1, { b: this.pick(texts) }] }]);
  }
}
