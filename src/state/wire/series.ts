import type { BitReader } from "./bit-reader.ts";
import type { BitWriter } from "./bit-writer.ts";
import { firstGapOrder, nextGapOrder } from "./format.ts";

/** Writes rising indexes as the gaps between them, each followed by whatever the caller writes for it. */
export class SeriesWriter {
  private readonly out: BitWriter;
  private previous = -1;
  private order = firstGapOrder;
  private lengthBefore = 0;

  constructor(out: BitWriter) {
    this.out = out;
  }

  add(index: number): void {
    const gap = index - this.previous;
    this.out.count(gap, this.order);
    this.order = nextGapOrder(this.order, gap);
    this.previous = index;
  }

  /** Writes an index before it is known whether this viewer has anything to hear about it. */
  propose(index: number): void {
    this.lengthBefore = this.out.length;
    this.out.count(index - this.previous, this.order);
  }

  /** Keeps the proposed index, or takes it back along with all that followed it. */
  settle(index: number, keep: boolean): void {
    if (keep) {
      this.order = nextGapOrder(this.order, index - this.previous);
      this.previous = index;
    } else {
      this.out.rewind(this.lengthBefore);
    }
  }

  /** Ends the series with a gap of zero, and tells whether it held anything. */
  end(): boolean {
    this.out.count(0, this.order);
    return this.previous >= 0;
  }
}

export class SeriesReader {
  index = -1;
  private readonly input: BitReader;
  private order = firstGapOrder;

  constructor(input: BitReader) {
    this.input = input;
  }

  /** Moves to the next index, unless the series has ended. */
  next(): boolean {
    const gap = this.input.count(this.order);
    this.index += gap;
    this.order = nextGapOrder(this.order, gap);
    return gap !== 0;
  }
}
