import { badPatch } from "../wire/bit-reader.ts";
import { listStep } from "../wire/format.ts";
import { CollectionMirror, checkSize } from "./collection-mirror.ts";
import { type Decoder, link, shown, type ValueReader } from "./node.ts";

const fresh = -1;

/** The part of a list that a patch rebuilds. It is read in full before the list is touched. */
interface Tail {
  readonly held: unknown[];
  readonly serials: number[];
  /** The index that each item had before, or `fresh`. */
  readonly sources: number[];
}

export class ListMirror extends CollectionMirror {
  readonly value: unknown[] = [];
  private readonly serials: number[] = [];

  constructor(decoder: Decoder, itemReader: ValueReader) {
    super(decoder, itemReader);
    link(this);
  }

  readWhole(): void {
    this.rebuildFrom(0);
  }

  readChanges(): void {
    const { input } = this.decoder;
    if (input.flag()) this.rebuildFrom(input.count());
    this.readReplaced();
    this.readChangedInside();
  }

  items(): [unknown, unknown][] {
    return this.value.map((item, index) => [item, index]);
  }

  protected isOccupied(index: number): boolean {
    return index < this.held.length;
  }

  protected keyAt(index: number): unknown {
    return index;
  }

  protected show(index: number, value: unknown): void {
    this.value[index] = value;
  }

  private rebuildFrom(start: number): void {
    if (start > this.held.length) throw badPatch("it keeps more of a list than there is");
    const tail = this.readTail(start);
    if (this.watcher) this.noteDifferences(start, tail);
    for (const array of [this.held, this.serials, this.value]) array.length = start;
    tail.held.forEach((held, offset) => {
      this.held.push(held);
      this.serials.push(tail.serials[offset] as number);
      this.value.push(shown(held));
    });
  }

  private readTail(start: number): Tail {
    const { input } = this.decoder;
    const tail: Tail = { held: [], serials: [], sources: [] };
    // An item is struck off when it is used, so no patch can make a list grow faster than its own bytes.
    const unused = new Map<number | undefined, number>();
    for (let index = start; index < this.serials.length; index++) unused.set(this.serials[index], index);
    let serial = -1;
    const append = (held: unknown, source: number): void => {
      checkSize(start + tail.held.push(held));
      tail.serials.push(serial);
      tail.sources.push(source);
    };

    for (let step = input.bits(2); step !== listStep.end; step = input.bits(2)) {
      serial = input.serial(serial);
      const source = unused.get(serial) ?? fresh;
      if (step === listStep.add) {
        unused.delete(serial);
        append(
          this.reread(source === fresh ? undefined : this.held[source], start + tail.held.length),
          source,
        );
        continue;
      }
      if (step !== listStep.keep || source === fresh) throw badPatch("it keeps an item that is not there");
      const last = source + input.count(0);
      for (let index = source; index <= last; index++) {
        if (!unused.delete(this.serials[index])) throw badPatch("it keeps an item that is not there");
        serial = this.serials[index] as number;
        append(this.held[index], index);
      }
    }
    return tail;
  }

  /**
   * In an order that can be replayed on a copy: removals from the back, the new order, additions from the
   * front.
   */
  private noteDifferences(start: number, { held, sources }: Tail): void {
    const survivors = sources.filter((source) => source !== fresh);
    const ranks = new Map(survivors.toSorted((a, b) => a - b).map((source, rank) => [source, start + rank]));
    for (let index = this.held.length - 1; index >= start; index--) {
      if (!ranks.has(index)) this.watcher?.noteRemoved(shown(this.held[index]), index);
    }
    const order = survivors.map((source) => ranks.get(source) as number);
    if (order.some((rank, offset) => rank !== start + offset)) {
      this.watcher?.noteReordered(Array.from({ length: start }, (_, index) => index).concat(order));
    }
    sources.forEach((source, offset) => {
      const index = start + offset;
      if (source === fresh) this.watcher?.noteAdded(shown(held[offset]), index);
      else if (held[offset] !== this.held[source]) this.noteReplaced(held[offset], this.held[source], index);
    });
  }
}
