import { type CodecKind, generate } from "../codec-kind.ts";
import type { Layout, Properties } from "../schema/layout.ts";
import type { BitReader } from "../wire/bit-reader.ts";

/**
 * The only code that depends on the codec kind: moving packed fields into a plain object. `codes` holds each
 * field's last code, apart from the object, so that a game which writes to its mirror cannot derail differences.
 */
export interface PackedAccess {
  /** A new object, with its packed fields read whole and its loose ones undefined. */
  create(input: BitReader, codes: number[]): Properties;
  /** Reads the changes to the fields in `mask`. */
  update(input: BitReader, codes: number[], value: Properties, mask: number): void;
}

export function blankObject({ fields }: Layout): Properties {
  return Object.fromEntries(fields.map(({ name }) => [name, undefined]));
}

export function readPacked(
  { packed }: Layout,
  input: BitReader,
  codes: number[],
  value: Properties,
): Properties {
  for (const { name, type, index } of packed) {
    codes[index] = input.code(type.packing);
    value[name] = type.fromCode(codes[index]);
  }
  return value;
}

function interpretAccess(layout: Layout): PackedAccess {
  const blank = blankObject(layout);
  return {
    create: (input, codes) => readPacked(layout, input, codes, { ...blank }),
    update(input, codes, value, mask) {
      for (const { name, type, index } of layout.packed) {
        if ((mask & (1 << index)) === 0) continue;
        codes[index] = input.change(type.packing, codes[index] as number);
        value[name] = type.fromCode(codes[index]);
      }
    },
  };
}

/** The loops above, unrolled, so that each property is stored by its name into an object of one shape. */
function generateAccess({ fields, packed }: Layout): PackedAccess {
  const bindings = packed.flatMap(({ type, index }) => [
    [`type${index}`, type],
    [`packing${index}`, type.packing],
  ]);
  const properties = fields.map(({ name, index, isPacked }) => {
    const value = isPacked
      ? `type${index}.fromCode(codes[${index}] = input.code(packing${index}))`
      : "undefined";
    return `${JSON.stringify(name)}: ${value}`;
  });
  const updates = packed.map(
    ({ name, index }) => `if (mask & ${1 << index}) value[${JSON.stringify(name)}] =
      type${index}.fromCode(codes[${index}] = input.change(packing${index}, codes[${index}]));`,
  );
  return generate(
    { ...Object.fromEntries(bindings) },
    `return {
      create(input, codes) { return { ${properties.join(",\n")} }; },
      update(input, codes, value, mask) { ${updates.join("\n")} },
    };`,
  );
}

export function packedAccess(layout: Layout, codec: CodecKind): PackedAccess {
  return codec === "generated" ? generateAccess(layout) : interpretAccess(layout);
}
