import type { Layout } from "../schema/layout.ts";
import type { BitWriter } from "../wire/bit-writer.ts";
import { firstGapOrder, maxPackedFields, nextGapOrder } from "../wire/format.ts";
import type { Packing } from "../wire/packing.ts";
import { SeriesWriter } from "../wire/series.ts";
import type { Commit, StateNode } from "./node.ts";
import {
  completeRow,
  maskSince,
  type RowHost,
  rowHeader,
  rowLength,
  shortRowLength,
  writeReplacements,
  writeRow,
  zeroCells,
} from "./row.ts";
import { notedMask, noteLayout, type SealRow, sealerOf, writeNoted } from "./seal-row.ts";
import { SlotSet } from "./slot-set.ts";
import type { Walk } from "./walk.ts";

// V8 folds a module's own constants into its loops, but loads imported ones every time.
const { dirty: dirtyCell, placedAt: placedAtCell } = rowHeader;
const { length: numbersPerNote, head: headOffset } = noteLayout;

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
  declare private readonly shortLength: number;
  declare private readonly sealRow: SealRow;
  private readonly touched = new SlotSet();
  /** The indexes of the words of `touched` that had rows in the last commit. The first `busyCount` are good. */
  private readonly busyWords: number[] = [];
  private busyCount = 0;
  /** For each of those words, the rows whose codes changed. */
  private readonly movedWords: number[] = [];
  /** A note of how they did, by row. */
  private readonly notes: number[] = [];
  /** The short row that the last struct arrived with, for the next to leave with. */
  private spare: number[] | undefined = undefined;

  constructor(table: StateNode, layout: Layout) {
    this.table = table;
    this.packings = layout.packings;
    this.stride = rowLength(layout);
    this.shortLength = shortRowLength(layout);
    this.sealRow = sealerOf(layout, table.codec);
  }

  rowTouched(row: number): void {
    // `place` has made sure that the word exists.
    (this.touched.words[row >> 5] as number) |= 1 << row;
    // One comparison, where `!` would test for every kind of falsy value.
    if (this.table.isTouched === false) this.table.touch();
  }

  /** Takes over a struct's own row. */
  place(row: number, source: number[]): void {
    const { cells, stride, shortLength } = this;
    while (cells.length < (row + 1) * stride) cells.push(0);
    for (let offset = 0; offset < shortLength; offset++)
      cells[row * stride + offset] = source[offset] as number;
    while (this.notes.length < (row + 1) * numbersPerNote) this.notes.push(0);
    if (source.length === shortLength) this.spare = source;
    this.renew(row);
  }

  /** Gives a leaving struct a short row to keep. */
  vacate(row: number): number[] {
    const base = row * this.stride;
    const own = this.spare ?? zeroCells(this.shortLength);
    this.spare = undefined;
    for (let offset = 0; offset < own.length; offset++) own[offset] = this.cells[base + offset] as number;
    own[dirtyCell] = 0;
    this.cells[base + placedAtCell] = vacant;
    this.touched.delete(row);
    return own;
  }

  renew(row: number): void {
    this.cells[row * this.stride + dirtyCell] = justPlaced;
    this.touched.add(row);
  }

  seal(commit: Commit): void {
    const { cells, notes, sealRow, stride, busyWords, movedWords } = this;
    const { words } = this.touched;
    const busyCount = this.touched.listBusyWords(busyWords);
    this.busyCount = busyCount;
    for (let busy = 0; busy < busyCount; busy++) {
      const index = busyWords[busy] as number;
      let moved = 0;
      for (let rest = words[index] as number; rest !== 0; rest &= rest - 1) {
        const row = (index << 5) | (31 - Math.clz32(rest & -rest));
        const base = row * stride;
        const dirty = (cells[base + dirtyCell] as number) | 0;
        cells[base + dirtyCell] = 0;
        if (dirty >= justPlaced) {
          completeRow(cells, base, this.packings);
          cells[base + placedAtCell] = commit.number;
        } else if (sealRow(cells, base, dirty, commit, notes, row * numbersPerNote) !== 0) {
          moved |= 1 << row;
        }
      }
      words[index] = 0;
      movedWords[busy] = moved;
    }
  }

  writeWhole(out: BitWriter, row: number): void {
    writeRow(out, this.cells, row * this.stride, this.packings);
  }

  /** Writes the changed rows that the viewer holds: all of them, or those in `held`. */
  writeMoved(walk: Walk, held: SlotSet | undefined): boolean {
    if (this.table.changedAt <= walk.baseline) return new SeriesWriter(walk.out).end();
    return walk.isInStep ? this.copyNotes(walk, held?.words) : this.writeCatchUp(walk, held);
  }

  private copyNotes(walk: Walk, heldWords: readonly number[] | undefined): boolean {
    const { out } = walk;
    const { notes, busyWords, busyCount, movedWords } = this;
    // A `SeriesWriter` in all but name: this loop runs for every entity that every viewer sees.
    let previousRow = -1;
    let order = firstGapOrder;
    let previousMask = 0;
    for (let busy = 0; busy < busyCount; busy++) {
      const index = busyWords[busy] as number;
      if (heldWords !== undefined && index >= heldWords.length) break;
      const held = heldWords === undefined ? -1 : (heldWords[index] as number);
      for (let rest = (movedWords[busy] as number) & held; rest !== 0; rest &= rest - 1) {
        const row = (index << 5) | (31 - Math.clz32(rest & -rest));
        const note = row * numbersPerNote;
        const gap = row - previousRow;
        // The usual case: the same fields as the row before, and no tail.
        if (notes[note] === previousMask) {
          const head = notes[note + headOffset] as number;
          const headWidth = 31 - Math.clz32(head);
          out.countAndBits(gap, order, ((head ^ (1 << headWidth)) << 1) | 1, headWidth + 1);
        } else {
          out.count(gap, order);
          previousMask = this.writeNote(walk, note, previousMask);
        }
        order = nextGapOrder(order, gap);
        previousRow = row;
      }
    }
    out.count(0, order);
    return previousRow >= 0;
  }

  /** Writes a row's mask and changes, and gives the mask. */
  private writeNote({ out, chunks }: Walk, note: number, previousMask: number): number {
    const mask = notedMask(this.notes, note);
    out.mask(mask, previousMask, this.packings.length);
    writeNoted(out, chunks, this.notes, note);
    return mask;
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
