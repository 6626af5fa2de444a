import type { ErrorReporter } from "../../core/signal.ts";
import { Itself } from "../itself.ts";
import { BitReader } from "../wire/bit-reader.ts";

/** What all the nodes of one mirror share. */
export class Decoder {
  readonly input: BitReader = new BitReader();
  readonly report: ErrorReporter;
  /** Callbacks that wait for the whole patch to be applied. */
  notices: (() => void)[] = [];

  constructor(report: ErrorReporter) {
    this.report = report;
  }
}

/** Reads whole values of one type. Where it deals in *held* values, a node stands for its plain object. */
export interface ValueReader {
  /** The fields that a value may have, if it is a struct. */
  readonly fieldNames?: readonly string[] | undefined;
  /** The held value before the first snapshot. */
  blank(decoder: Decoder): unknown;
  /** The next held value. It is `previous`, brought up to date, whenever that can be. */
  read(decoder: Decoder, previous: unknown): unknown;
}

/** The bookkeeping behind one struct or collection. Games only ever hold its `value`. */
export abstract class MirrorNode {
  abstract readonly value: object;

  abstract readChanges(): void;
}

export function shown(held: unknown): unknown {
  return held instanceof MirrorNode ? held.value : held;
}

/**
 * A private field lets a mirrored value lead to its node and still be, to every test and every library, a plain
 * object, array, Map or Set.
 */
class Linked extends Itself {
  readonly #node: MirrorNode;

  constructor(node: MirrorNode) {
    super(node.value);
    this.#node = node;
  }

  static nodeOf(value: object): MirrorNode | undefined {
    return #node in value ? value.#node : undefined;
  }
}

export function link(node: MirrorNode): void {
  new Linked(node);
}

export function mirrorNodeOf(value: unknown): MirrorNode | undefined {
  return typeof value === "object" && value !== null ? Linked.nodeOf(value) : undefined;
}
