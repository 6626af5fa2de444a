import { type CodecKind, generate } from "../codec-kind.ts";
import { Itself } from "../itself.ts";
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
import {
  initializeField,
  type RowHost,
  rowLength,
  setField,
  shortRowLength,
  valueCell,
  zeroCells,
} from "./row.ts";
import { type SealRow, sealerOf } from "./seal-row.ts";
import { StructNode } from "./struct-node.ts";

/**
 * The object that a game holds. Its fields are accessors on its prototype, since giving each object its own
 * would cost a microsecond. It is frozen, so that assigning to a misspelt field throws, and `Object.assign`
 * cannot give it another struct's node.
 */
interface LiveStruct {
  readonly [nodeKey]: StructNode;
}

interface Accessors {
  /** Given a `draft` that already has the class's prototype, it makes that very object live. */
  readonly Live: new (
    node: StructNode,
    draft?: object,
  ) => object;
  readonly point: (live: object, host: RowHost, row: number) => void;
  readonly fill: (cells: number[], input: Properties) => void;
}

function fillField(cells: number[], field: Field<NumberType>, input: Properties): void {
  const value = field.readFrom(input, undefined);
  if (value !== undefined) initializeField(cells, field, value);
}

// The two functions below make the same class. The generated one gives every accessor its own code, in which
// the field's type and place are constants, so that the engine can inline an assignment into the game's loop.

function interpretAccessors(layout: Layout): Accessors {
  const stride = rowLength(layout);
  let point!: Accessors["point"];
  class Struct extends Itself {
    declare readonly [nodeKey]: StructNode;
    #host: RowHost;
    #row = 0;

    constructor(node: StructNode, draft?: object) {
      super(draft);
      this.#host = node;
      this[nodeKey] = node;
      Object.freeze(this);
    }

    static {
      point = (live, host, row) => {
        (live as Struct).#host = host;
        (live as Struct).#row = row;
      };
      for (const { name, type, index } of layout.packed) {
        const at = valueCell(index);
        Object.defineProperty(Struct.prototype, name, {
          get(this: Struct) {
            return type.fromCell(this.#host.cells[this.#row * stride + at] as number);
          },
          set(this: Struct, value: unknown) {
            const cell = type.toCell(value);
            if (Number.isNaN(cell)) this[nodeKey].refusePacked(index, value);
            setField(this.#host, this.#row, stride, at, 1 << index, cell);
          },
          configurable: true,
        });
      }
    }
  }
  for (const { name, index } of layout.loose) {
    Object.defineProperty(Struct.prototype, name, {
      get(this: LiveStruct) {
        return (this[nodeKey].loose[index] as Holding).value;
      },
      set(this: LiveStruct, value: unknown) {
        this[nodeKey].setLoose(index, value);
      },
      configurable: true,
    });
  }
  const fill = (cells: number[], input: Properties): void => {
    for (const field of layout.packed) fillField(cells, field, input);
  };
  return { Live: Struct, point, fill };
}

function generateAccessors(layout: Layout): Accessors {
  const stride = rowLength(layout);
  const accessors = layout.fields.map(({ name, index, isPacked }) => {
    const key = `[${JSON.stringify(name)}]`;
    const at = valueCell(index);
    return isPacked
      ? `get ${key}() { return type${index}.fromCell(this.#host.cells[this.#row * ${stride} + ${at}]); }
         set ${key}(value) {
           const cell = type${index}.toCell(value);
           if (cell !== cell) this[nodeKey].refusePacked(${index}, value);
           setField(this.#host, this.#row, ${stride}, ${at}, ${1 << index}, cell);
         }`
      : `get ${key}() { return this[nodeKey].loose[${index}].value; }
         set ${key}(value) { this[nodeKey].setLoose(${index}, value); }`;
  });
  // Anything but a good value in an ordinary property is left to `fillField`, which knows every case.
  const fills = layout.packed.map(({ name, index, isInherited }) => {
    const value = isInherited ? "undefined" : `input[${JSON.stringify(name)}]`;
    return `cell = type${index}.toCell(${value});
            if (cell === cell) cells[${valueCell(index)}] = cell;
            else fillField(cells, packed[${index}], input);`;
  });
  const types = Object.fromEntries(layout.packed.map(({ index, type }) => [`type${index}`, type]));
  return generate(
    { Itself, nodeKey, setField, fillField, packed: layout.packed, ...types },
    `let point;
     class Struct extends Itself {
       #host;
       #row = 0;
       constructor(node, draft) { super(draft); this.#host = node; this[nodeKey] = node; Object.freeze(this); }
       static { point = (live, host, row) => { live.#host = host; live.#row = row; }; }
       ${accessors.join("\n")}
     }
     return { Live: Struct, point, fill(cells, input) { let cell; ${fills.join("\n")} } };`,
  );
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
  readonly Live: Accessors["Live"];
  /** Tells a live struct where its row is. */
  readonly point: Accessors["point"];
  /** Sets the packed fields that `input` gives in a new row. */
  readonly fill: Accessors["fill"];
  readonly sealRow: SealRow;
  /** The short row of a struct whose packed fields all have their defaults. */
  readonly cells: number[];

  constructor(type: StructType, codec: CodecKind) {
    this.type = type;
    this.layout = type.layout;
    this.codec = codec;
    const { Live, point, fill } = (codec === "generated" ? generateAccessors : interpretAccessors)(
      type.layout,
    );
    this.Live = Live;
    this.point = point;
    this.fill = fill;
    this.sealRow = sealerOf(type.layout, codec);
    const { prototype } = this.Live;
    for (const { name } of type.layout.fields) Object.defineProperty(prototype, name, { enumerable: true });
    Object.defineProperty(prototype, "toJSON", { value: toJSON });
    Object.defineProperty(prototype, Symbol.for("nodejs.util.inspect.custom"), { value: inspect });
    this.cells = zeroCells(shortRowLength(type.layout));
    for (const field of type.layout.packed) initializeField(this.cells, field, field.type.initial);
  }

  /** Turns the draft that `node` was built from into its live struct, so that references to it stay good. */
  enliven(node: StructNode): void {
    for (const key of [draftKey, ...this.layout.fields.map((field: Field) => field.name).reverse()]) {
      Reflect.deleteProperty(node.live, key);
    }
    new this.Live(node, Object.setPrototypeOf(node.live, this.Live.prototype));
    node.pointLiveAtRow();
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
