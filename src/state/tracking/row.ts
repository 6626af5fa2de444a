import type { Field, Layout } from "../schema/layout.ts";
import type { NumberType } from "../schema/numbers.ts";
import { under } from "../schema/refusal.ts";
import type { BitWriter } from "../wire/bit-writer.ts";
import { differenceBits, differenceWidth, maxBitsAtOnce } from "../wire/format.ts";
import type { Packing } from "../wire/packing.ts";
import type { Commit } from "./node.ts";
import { lowestBit } from "./slot-set.ts";

// A struct's packed fields live in a *row*: a stretch of one array of doubles, starting at some `base`.
//
//   dirty | placedAt | value code stamp | value code stamp | …
//
// `dirty` has a bit for each field assigned since the last commit. `code` is the value as of that commit, in the
// form that travels, and `stamp` is the commit that last changed the code. `placedAt` belongs to `Rows`.

export const dirtyCell = 0;
export const placedAtCell = 1;
const headerCells = 2;
const cellsPerField = 3;
const codeOffset = 1;
const stampOffset = 2;

/** What keeps rows: a table, for all of its structs, or else the struct's own node. */
export interface RowHost {
  readonly cells: number[];
  /** Called on a row's first change since the last commit. */
  rowTouched(row: number): void;
}

export function valueCell(fieldIndex: number): number {
  return headerCells + fieldIndex * cellsPerField;
}

export function rowLength({ packed }: Layout): number {
  return valueCell(packed.length);
}

/** Zeros in an array that has held a fraction, so that the engine stores every row as unboxed doubles. */
export function zeroCells(length: number): number[] {
  const cells = [0.5];
  cells.pop();
  while (cells.length < length) cells.push(0);
  return cells;
}

/** Sets a field of a row that no commit has seen, and which starts at 0. */
export function initializeField(
  cells: number[],
  { name, type, index }: Field<NumberType>,
  value: unknown,
): void {
  const cell = type.toCell(value);
  if (Number.isNaN(cell)) throw under(name, type.refuse(value));
  initializeCell(cells, index, cell, type.packing.toCode(cell));
}

export function initializeCell(cells: number[], fieldIndex: number, cell: number, code: number): void {
  cells[valueCell(fieldIndex)] = cell;
  cells[valueCell(fieldIndex) + codeOffset] = code;
}

/** The work of a setter. `at` is the field's `valueCell` and `bit` its place in a mask; `dirty` is at `base`. */
export function setField(
  host: RowHost,
  row: number,
  stride: number,
  at: number,
  bit: number,
  cell: number,
): void {
  const { cells } = host;
  const base = row * stride;
  if (cells[base + at] === cell) return;
  cells[base + at] = cell;
  const dirty = (cells[base] as number) | 0;
  cells[base] = dirty | bit;
  if (dirty === 0) host.rowTouched(row);
}

// Sealing a row encodes its changes once, for every viewer who is in step, and leaves a *note* of them:
//
//   mask | head | start of tail | length of tail
//
// The head is the first bits, held in the note itself with a 1 above them to mark their width. Most entities need
// no more. The rest are the tail, in the commit's `chunks`.

export const numbersPerNote = 4;
export const headOffset = 1;
const tailStartOffset = 2;
export const tailLengthOffset = 3;
/** Leaves room to write the flag of a repeated mask along with the head. */
const maxHeadBits = maxBitsAtOnce - 1;

/** Stamps the fields in `dirty` whose codes have changed, writes the row's note, and gives its mask. */
export function sealRow(
  cells: number[],
  base: number,
  dirty: number,
  packings: readonly Packing[],
  { chunks, number }: Commit,
  notes: number[],
  note: number,
): number {
  let mask = 0;
  let head = 0;
  let headWidth = 0;
  let tailStart = -1;
  cells[base] = 0;

  for (let rest = dirty; rest !== 0; rest &= rest - 1) {
    const index = 31 - Math.clz32(rest & -rest);
    const at = base + headerCells + index * cellsPerField;
    const packing = packings[index] as Packing;
    const code = packing.toCode(cells[at] as number);
    const previous = cells[at + codeOffset] as number;
    if (code === previous) continue;
    cells[at + codeOffset] = code;
    cells[at + stampOffset] = number;
    mask |= 1 << index;
    const bits = packing.usesDifferences ? differenceBits(code - previous) : -1;
    const width = headWidth + differenceWidth(bits);
    if (bits >= 0 && tailStart < 0 && width <= maxHeadBits) {
      head |= bits << headWidth;
      headWidth = width;
    } else {
      if (tailStart < 0) tailStart = chunks.length;
      writeChange(chunks, packing, code, bits);
    }
  }
  notes[note] = mask;
  notes[note + headOffset] = head | (1 << headWidth);
  notes[note + tailStartOffset] = tailStart;
  notes[note + tailLengthOffset] = tailStart < 0 ? 0 : chunks.length - tailStart;
  return mask;
}

function writeChange(out: BitWriter, packing: Packing, code: number, difference: number): void {
  if (difference < 0) out.replacement(packing, code);
  else out.bits(difference, differenceWidth(difference));
}

/** Writes the changes that a note tells of, without their mask. */
export function writeNoted(out: BitWriter, chunks: BitWriter, notes: readonly number[], note: number): void {
  const head = notes[note + headOffset] as number;
  const width = 31 - Math.clz32(head);
  out.bits(head ^ (1 << width), width);
  out.copy(chunks, notes[note + tailStartOffset] as number, notes[note + tailLengthOffset] as number);
}

export function eraseStamps(cells: number[], base: number, fieldCount: number): void {
  for (let index = 0; index < fieldCount; index++) cells[base + valueCell(index) + stampOffset] = 0;
}

export function maskSince(cells: number[], base: number, fieldCount: number, baseline: number): number {
  let mask = 0;
  for (let index = 0; index < fieldCount; index++) {
    if ((cells[base + valueCell(index) + stampOffset] as number) > baseline) mask |= 1 << index;
  }
  return mask;
}

export function writeRow(out: BitWriter, cells: number[], base: number, packings: readonly Packing[]): void {
  for (let index = 0; index < packings.length; index++) {
    out.code(packings[index] as Packing, cells[base + valueCell(index) + codeOffset] as number);
  }
}

/** Writes the fields in `mask` for a viewer who may hold any earlier values. */
export function writeReplacements(
  out: BitWriter,
  cells: number[],
  base: number,
  packings: readonly Packing[],
  mask: number,
): void {
  for (let rest = mask; rest !== 0; rest &= rest - 1) {
    const index = lowestBit(rest);
    out.replacement(packings[index] as Packing, cells[base + valueCell(index) + codeOffset] as number);
  }
}
