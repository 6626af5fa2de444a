import type { Layout } from "../schema/layout.ts";
import type { BitWriter } from "../wire/bit-writer.ts";
import { maxPackedFields } from "../wire/format.ts";
import type { Packing } from "../wire/packing.ts";
import { SeriesWriter } from "../wire/series.ts";
import type { Commit, StateNode } from "./node.ts";
import {
  dirtyCell,
  eraseStamps,
  maskSince,
  placedAtCell,
  type RowHost,
  rowLength,
  sealRow,
  writeReplacements,
  writeRow,
  zeroCells,
} from "./row.ts";
import { lowestBit, SlotSet } from "./slot-set.ts";
import type { Walk } from "./walk.ts";

/** Set in `dirty` from a struct's arrival until the next commit, which sends it whole. */
const justPlaced = 1 << maxPackedFields;
const vacant = Number.POSITIVE_INFINITY;

/** A note is a row's mask, the start and the length of its chunk, and a copy of that chunk's first bits. */
const numbersPerNote = 4;
const headBits = 24;

/**
 * The packed fields of all the structs in one map or set, side by side, one row for each slot. This is the hot
 * path: entities that only move are assigned, sealed and sent without their nodes or entries being read, so a
 * tick touches one or two cache lines for each.
 */
export class Rows implements RowHost {
  readonly cells: number[] = zeroCells(0);
  private readonly table: StateNode;
  private readonly packings: readonly Packing[];
  private readonly stride: number;
  private readonly touched = new SlotSet();
  /** The rows whose codes changed in the table's last commit, and a note of how, by slot. */
  private readonly moved = new SlotSet();
  private readonly notes: number[] = [];

  constructor(table: StateNode, layout: Layout) {
    this.table = table;
    this.packings = layout.packings;
    this.stride = rowLength(layout);
  }

  rowTouched(row: number): void {
    this.touched.add(row);
    if (!this.table.isTouched) this.table.touch();
  }

  /** Copies in a struct's own row. Slots are handed out in order, so the arrays never get holes. */
  place(row: number, source: readonly number[]): void {
    const { cells, stride } = this;
    for (let offset = 0; offset < stride; offset++) cells[row * stride + offset] = source[offset] as number;
    while (this.notes.length < (row + 1) * numbersPerNote) this.notes.push(0);
    this.renew(row);
  }

  /** Gives a leaving struct its row to keep. */
  vacate(row: number): number[] {
    const base = row * this.stride;
    const own = this.cells.slice(base, base + this.stride);
    own[dirtyCell] = (own[dirtyCell] as number) & ~justPlaced;
    this.cells[base + placedAtCell] = vacant;
    this.touched.delete(row);
    return own;
  }

  renew(row: number): void {
    const base = row * this.stride;
    (this.cells[base + dirtyCell] as number) |= justPlaced;
    eraseStamps(this.cells, base, this.packings.length);
    this.touched.add(row);
  }

  seal(commit: Commit): void {
    const { words } = this.touched;
    const movedWords = this.moved.words;
    for (let index = 0; index < words.length; index++) {
      let moved = 0;
      for (let rest = words[index] as number; rest !== 0; rest &= rest - 1) {
        if (this.sealOne(index * 32 + lowestBit(rest), commit)) moved |= rest & -rest;
      }
      words[index] = 0;
      movedWords[index] = moved;
    }
  }

  writeWhole(out: BitWriter, row: number): void {
    writeRow(out, this.cells, row * this.stride, this.packings);
  }

  /** Writes the changed rows that the viewer holds: all of them, or those in `held`. */
  writeMoved(walk: Walk, held: SlotSet | undefined): boolean {
    const series = new SeriesWriter(walk.out);
    if (!walk.isInStep) this.writeCatchUp(walk, series, held);
    else if (this.table.changedAt > walk.baseline) this.copyChunks(walk, series, held ?? this.moved);
    return series.end();
  }

  private sealOne(row: number, commit: Commit): boolean {
    const { cells, notes } = this;
    const { chunks } = commit;
    const base = row * this.stride;
    const dirty = (cells[base + dirtyCell] as number) | 0;
    const start = chunks.length;
    const mask = sealRow(cells, base, dirty & ~justPlaced, this.packings, commit);
    if (dirty >= justPlaced) {
      cells[base + placedAtCell] = commit.number;
      return false;
    }
    const length = chunks.length - start;
    const note = row * numbersPerNote;
    notes[note] = mask;
    notes[note + 1] = start;
    notes[note + 2] = length;
    notes[note + 3] = chunks.bitsAt(start, Math.min(length, headBits));
    return mask !== 0;
  }

  private copyChunks({ out, chunks }: Walk, series: SeriesWriter, held: SlotSet): void {
    const { notes } = this;
    const movedWords = this.moved.words;
    const heldWords = held.words;
    const wordCount = Math.min(movedWords.length, heldWords.length);
    let previousMask = 0;
    for (let index = 0; index < wordCount; index++) {
      for (
        let rest = (movedWords[index] as number) & (heldWords[index] as number);
        rest !== 0;
        rest &= rest - 1
      ) {
        const row = index * 32 + lowestBit(rest);
        const note = row * numbersPerNote;
        const mask = notes[note] as number;
        const length = notes[note + 2] as number;
        series.add(row);
        if (mask === previousMask && length <= headBits) {
          out.bits(((notes[note + 3] as number) << 1) | 1, length + 1);
        } else {
          out.mask(mask, previousMask, this.packings.length);
          out.copy(chunks, notes[note + 1] as number, length);
          previousMask = mask;
        }
      }
    }
  }

  private writeCatchUp({ out, baseline }: Walk, series: SeriesWriter, held: SlotSet | undefined): void {
    const { cells, packings, stride } = this;
    const rowCount = cells.length / stride;
    const rows = held ?? SlotSet.covering(rowCount);
    let previousMask = 0;
    for (let row = rows.next(0); row >= 0 && row < rowCount; row = rows.next(row + 1)) {
      if ((cells[row * stride + placedAtCell] as number) > baseline) continue;
      const mask = maskSince(cells, row * stride, packings.length, baseline);
      if (mask === 0) continue;
      series.add(row);
      out.mask(mask, previousMask, packings.length);
      writeReplacements(out, cells, row * stride, packings, mask);
      previousMask = mask;
    }
  }
}
