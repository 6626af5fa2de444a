import type { Layout } from "../schema/layout.ts";
import type { BitWriter } from "../wire/bit-writer.ts";
import { firstGapOrder, maxPackedFields, nextGapOrder } from "../wire/format.ts";
import type { Packing } from "../wire/packing.ts";
import { SeriesWriter } from "../wire/series.ts";
import type { Commit, StateNode } from "./node.ts";
import {
  eraseStamps,
  maskSince,
  type RowHost,
  rowHeader,
  rowLength,
  writeReplacements,
  writeRow,
  zeroCells,
} from "./row.ts";
import { noteLayout, type SealRow, sealerOf, writeNoted } from "./seal-row.ts";
import { SlotSet } from "./slot-set.ts";
import type { Walk } from "./walk.ts";

// V8 folds a module's own constants into its loops, but loads imported ones every time.
const { dirty: dirtyCell, placedAt: placedAtCell } = rowHeader;
const { length: numbersPerNote, head: headOffset, tailLength: tailLengthOffset } = noteLayout;

/** Set in `dirty` from a struct's arrival until the next commit, which sends it whole. */
const justPlaced = 1 << maxPackedFields;
const vacant = Number.POSITIVE_INFINITY;

/**
 * The packed fields of all the structs in one map or set, side by side, one row for each slot. This is the
 * hot path: entities that only move are assigned, sealed and sent without their nodes or entries being read,
 * so a tick touches one or two cache lines for each.
 */
export class Rows implements RowHost {
  readonly cells: number[] = zeroCells(0);
  declare private readonly table: StateNode;
  declare private readonly packings: readonly Packing[];
  declare readonly stride: number;
  declare private readonly sealRow: SealRow;
  private readonly touched = new SlotSet();
  /** The rows whose codes changed in the table's last commit, and a note of how, by slot. */
  private readonly moved = new SlotSet();
  private readonly notes: number[] = [];

  constructor(table: StateNode, layout: Layout) {
    this.table = table;
    this.packings = layout.packings;
    this.stride = rowLength(layout);
    this.sealRow = sealerOf(layout, table.codec);
  }

  rowTouched(row: number): void {
    // `place` has made sure that the word exists.
    (this.touched.words[row >> 5] as number) |= 1 << row;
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
    const { cells, notes, sealRow, stride } = this;
    const { words } = this.touched;
    const movedWords = this.moved.words;
    for (let index = 0; index < words.length; index++) {
      let moved = 0;
      for (let rest = words[index] as number; rest !== 0; rest &= rest - 1) {
        const row = (index << 5) | (31 - Math.clz32(rest & -rest));
        const base = row * stride;
        const dirty = (cells[base + dirtyCell] as number) | 0;
        cells[base + dirtyCell] = 0;
        const mask = sealRow(cells, base, dirty & ~justPlaced, commit, notes, row * numbersPerNote);
        if (dirty >= justPlaced) cells[base + placedAtCell] = commit.number;
        else if (mask !== 0) moved |= 1 << row;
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
    if (this.table.changedAt <= walk.baseline) return new SeriesWriter(walk.out).end();
    return walk.isInStep ? this.copyNotes(walk, held ?? this.moved) : this.writeCatchUp(walk, held);
  }

  private copyNotes({ out, chunks }: Walk, held: SlotSet): boolean {
    const { notes } = this;
    const movedWords = this.moved.words;
    const heldWords = held.words;
    const wordCount = Math.min(movedWords.length, heldWords.length);
    // A `SeriesWriter` in all but name: this loop runs for every entity that every viewer sees.
    let previousRow = -1;
    let order = firstGapOrder;
    let previousMask = 0;
    for (let index = 0; index < wordCount; index++) {
      for (
        let rest = (movedWords[index] as number) & (heldWords[index] as number);
        rest !== 0;
        rest &= rest - 1
      ) {
        const row = (index << 5) | (31 - Math.clz32(rest & -rest));
        const note = row * numbersPerNote;
        const mask = notes[note] as number;
        const head = notes[note + headOffset] as number;
        const headWidth = 31 - Math.clz32(head);
        const gap = row - previousRow;
        const isShort = mask === previousMask && notes[note + tailLengthOffset] === 0;
        out.countAndBits(
          gap,
          order,
          isShort ? ((head ^ (1 << headWidth)) << 1) | 1 : 0,
          isShort ? headWidth + 1 : 0,
        );
        order = nextGapOrder(order, gap);
        previousRow = row;
        if (isShort) continue;
        out.mask(mask, previousMask, this.packings.length);
        writeNoted(out, chunks, notes, note);
        previousMask = mask;
      }
    }
    out.count(0, order);
    return previousRow >= 0;
  }

  private writeCatchUp({ out, baseline }: Walk, held: SlotSet | undefined): boolean {
    const series = new SeriesWriter(out);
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
    return series.end();
  }
}
