import { type CodecKind, generate } from "../codec-kind.ts";
import { cachedOn } from "../schema/cache.ts";
import { CollectionType } from "../schema/collections.ts";
import type { FieldType } from "../schema/field-type.ts";
import type { Field, Layout, Properties } from "../schema/layout.ts";
import { draftKey, nodeKey } from "../schema/links.ts";
import type { NumberType } from "../schema/numbers.ts";
import { required } from "../schema/optional.ts";
import { StructType, UnionType } from "../schema/structs.ts";
import type { Holding } from "./holding.ts";
import { Intake } from "./intake.ts";
import { cellsPerField, StructNode } from "./struct-node.ts";

interface LiveStruct {
  [nodeKey]: StructNode;
}
type LiveClass = new (node: StructNode) => LiveStruct;

// The two functions below make the same class. The generated one gives every accessor its own code, in which
// the field's type is a constant, so that the engine can inline an assignment down to a few instructions.

function interpretClass({ fields }: Layout): LiveClass {
  class Struct {
    declare [nodeKey]: StructNode;
    constructor(node: StructNode) {
      this[nodeKey] = node;
    }
  }
  for (const { name, type, index, isPacked } of fields) {
    const number = type as NumberType;
    Object.defineProperty(Struct.prototype, name, {
      get(this: LiveStruct) {
        const node = this[nodeKey];
        return isPacked ? number.fromCell(node.cell(index)) : (node.loose[index] as Holding).value;
      },
      set(this: LiveStruct, value: unknown) {
        if (isPacked) this[nodeKey].setPacked(index, number.toCell(value), value);
        else this[nodeKey].setLoose(index, value);
      },
      configurable: true,
    });
  }
  return Struct;
}

function generateClass({ fields, packed }: Layout): LiveClass {
  const accessors = fields.map(({ name, index, isPacked }) => {
    const key = `[${JSON.stringify(name)}]`;
    return isPacked
      ? `get ${key}() { return type${index}.fromCell(this[nodeKey].cell(${index})); }
         set ${key}(value) { this[nodeKey].setPacked(${index}, type${index}.toCell(value), value); }`
      : `get ${key}() { return this[nodeKey].loose[${index}].value; }
         set ${key}(value) { this[nodeKey].setLoose(${index}, value); }`;
  });
  const types = Object.fromEntries(packed.map(({ index, type }) => [`type${index}`, type]));
  const source = `return class Struct { constructor(node) { this[nodeKey] = node; } ${accessors.join("\n")} };`;
  return generate({ nodeKey, ...types }, source);
}

function toJSON(this: LiveStruct): Properties {
  return this[nodeKey].type.copyFields(this as object as Properties, "record");
}

/** What `console.log` shows in Node: the fields as if they were the struct's own. */
function inspect(this: LiveStruct & Properties): Properties {
  return Object.fromEntries(this[nodeKey].type.layout.fields.map(({ name }) => [name, this[name]]));
}

/** What all the live structs of one type share. */
export class Blueprint {
  readonly type: StructType;
  readonly layout: Layout;
  readonly codec: CodecKind;
  readonly Live: LiveClass;
  /** The cells of a struct whose packed fields all have their defaults. */
  readonly cells: number[];

  constructor(type: StructType, codec: CodecKind) {
    this.type = type;
    this.layout = type.layout;
    this.codec = codec;
    this.Live = codec === "generated" ? generateClass(type.layout) : interpretClass(type.layout);
    const { prototype } = this.Live;
    for (const { name } of type.layout.fields) Object.defineProperty(prototype, name, { enumerable: true });
    Object.defineProperty(prototype, "toJSON", { value: toJSON });
    Object.defineProperty(prototype, Symbol.for("nodejs.util.inspect.custom"), { value: inspect });
    // Filled with a fraction first, so that every struct's cells are stored as unboxed doubles from the start.
    this.cells = Array.from({ length: type.layout.packed.length * cellsPerField }, () => 0.5).fill(0);
    for (const field of type.layout.packed) StructNode.initialize(this.cells, field, field.type.initial);
  }

  /** Turns the draft that `node` was built from into its live struct, so that references to it stay good. */
  enliven(node: StructNode): void {
    for (const key of [draftKey, ...this.layout.fields.map((field: Field) => field.name).reverse()]) {
      Reflect.deleteProperty(node.live, key);
    }
    Object.setPrototypeOf(node.live, this.Live.prototype)[nodeKey] = node;
  }
}

const blueprintKeys = { generated: Symbol("generated"), interpreted: Symbol("interpreted") };

export function blueprintOf(type: StructType, codec: CodecKind): Blueprint {
  return cachedOn(type.layout, blueprintKeys[codec], () => new Blueprint(type, codec));
}

/** Lets `t.create` make live structs of every struct type in `type`. */
export function enableCreate(type: FieldType, codec: CodecKind): void {
  const present = required(type);
  if (present instanceof CollectionType) enableCreate(present.item, codec);
  if (present instanceof UnionType) for (const variant of present.variants) enableCreate(variant, codec);
  if (!(present instanceof StructType) || present.layout.createLive) return;
  present.layout.createLive = (input) =>
    Intake.run(codec, (intake) => new StructNode(blueprintOf(present, codec), input as Properties, intake))
      .live;
  for (const field of present.layout.loose) enableCreate(field.type, codec);
}
