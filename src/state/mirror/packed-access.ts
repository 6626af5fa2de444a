import { type CodecKind, generate } from "../codec-kind.ts";
import type { Layout, Properties } from "../schema/layout.ts";
import type { BitReader } from "../wire/bit-reader.ts";

/**
 * The only code that depends on the codec kind: moving packed fields into a plain object. From `base`,
 * `codes` holds their last codes, apart from the object, so a game that writes to its mirror cannot derail
 * differences.
 */
export interface PackedAccess {
  /** A new object, with its packed fields read whole and its loose ones undefined. */
  create(input: BitReader, codes: number[], base: number): Properties;
  /** Reads the changes to the fields in `mask`. */
  update(input: BitReader, codes: number[], base: number, value: Properties, mask: number): void;
}

export function blankObject({ fields }: Layout): Properties {
  return Object.fromEntries(fields.map(({ name }) => [name, undefined]));
}

export function readPacked(
  { packed }: Layout,
  input: BitReader,
  codes: number[],
  base: number,
  value: Properties,
): Properties {
  for (const { name, type, index } of packed) {
    const code = input.code(type.packing);
    codes[base + index] = code;
    value[name] = type.fromCode(code);
  }
  return value;
}

function interpretAccess(layout: Layout): PackedAccess {
  const blank = blankObject(layout);
  return {
    create: (input, codes, base) => readPacked(layout, input, codes, base, { ...blank }),
    update(input, codes, base, value, mask) {
      for (const { name, type, index } of layout.packed) {
        if ((mask & (1 << index)) === 0) continue;
        const { packing } = type;
        const previous = codes[base + index] as number;
        const code = packing.usesDifferences ? input.difference(packing, previous) : input.code(packing);
        codes[base + index] = code;
        value[name] = type.fromCode(code);
      }
    },
  };
}

/**
 * The loops above, unrolled, so that each property is stored by its name into an object of one shape. The
 * objects are plain, but come from a constructor: unlike a literal's, its shape is shared with no other code,
 * so numbers are updated in place, and it has room for the link to the node.
 */
function generateAccess({ fields, packed }: Layout): PackedAccess {
  const bindings = packed.flatMap(({ type, index }) => [
    [`type${index}`, type],
    [`packing${index}`, type.packing],
  ]);
  const properties = fields.map(({ name, index, isPacked }) => {
    const value = isPacked
      ? `type${index}.fromCode(codes[base + ${index}] = input.code(packing${index}))`
      : "undefined";
    return `this[${JSON.stringify(name)}] = ${value};`;
  });
  const updates = packed.map(({ name, type, index }) => {
    const code = `codes[base + ${index}]`;
    const read = type.packing.usesDifferences
      ? `difference(packing${index}, ${code})`
      : `code(packing${index})`;
    return `if (mask & ${1 << index}) value[${JSON.stringify(name)}] = type${index}.fromCode(${code} = input.${read});`;
  });
  return generate(
    Object.fromEntries(bindings),
    `function Struct(input, codes, base) { ${properties.join("\n")} }
    Struct.prototype = Object.prototype;
    return {
      create(input, codes, base) { return new Struct(input, codes, base); },
      update(input, codes, base, value, mask) { ${updates.join("\n")} },
    };`,
  );
}

export function packedAccess(layout: Layout, codec: CodecKind): PackedAccess {
  return codec === "generated" ? generateAccess(layout) : interpretAccess(layout);
}
