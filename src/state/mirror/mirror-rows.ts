import type { Properties } from "../schema/layout.ts";
import { badPatch } from "../wire/bit-reader.ts";
import { SeriesReader } from "../wire/series.ts";
import type { Decoder, ValueReader } from "./node.ts";
import type { StructMirror, StructReader } from "./struct-mirror.ts";

/**
 * Reads the structs of one map or set, and keeps their codes side by side. This is the hot path: entities
 * that only move are updated without their nodes being read.
 */
export class MirrorRows implements ValueReader {
  readonly codes: number[] = [];
  /** Whether any of these structs has ever been watched. */
  isWatched = false;
  private readonly reader: StructReader;
  private readonly freeBases: number[] = [];
  /** By slot: the game's object, and where its codes start. */
  private readonly values: (Properties | undefined)[] = [];
  private readonly bases: number[] = [];

  constructor(reader: StructReader) {
    this.reader = reader;
  }

  get fieldNames(): readonly string[] {
    return this.reader.fieldNames;
  }

  blank(decoder: Decoder): unknown {
    return this.reader.blank(decoder);
  }

  read(decoder: Decoder, previous: unknown): StructMirror {
    if (previous !== undefined) return (previous as StructMirror).reconcile();
    return this.reader.create(decoder, this, this.freeBases.pop() ?? this.codes.length);
  }

  seat(slot: number, node: StructMirror): void {
    this.values[slot] = node.value;
    this.bases[slot] = node.base;
  }

  unseat(slot: number): void {
    this.values[slot] = undefined;
  }

  unseatAll(): void {
    this.values.length = 0;
  }

  free(node: StructMirror): void {
    this.freeBases.push(node.base);
  }

  readMoved({ input }: Decoder, beforeEach: ((slot: number) => void) | undefined): void {
    const { codes, values, bases } = this;
    const { access, packedCount } = this.reader;
    let mask = 0;
    for (const series = new SeriesReader(input); series.next(); ) {
      const slot = series.index;
      const value = values[slot];
      if (value === undefined) throw badPatch("it moves an item that is not there");
      beforeEach?.(slot);
      if (!input.flag()) mask = input.bits(packedCount);
      access.update(input, codes, bases[slot] as number, value, mask);
    }
  }
}
