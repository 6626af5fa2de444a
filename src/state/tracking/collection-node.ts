import type { CodecKind } from "../codec-kind.ts";
import type { CollectionType } from "../schema/collections.ts";
import { SeriesWriter } from "../wire/series.ts";
import { Holding } from "./holding.ts";
import type { Intake } from "./intake.ts";
import { type Commit, StateNode, unsealed } from "./node.ts";
import { SlotSet } from "./slot-set.ts";
import type { Walk } from "./walk.ts";

/** One item of a collection. */
export class Entry extends Holding {
  /** The commit in which it joined the collection. */
  addedAt: number = unsealed;
  /** The player who owns it by virtue of its key. */
  owner: string | undefined = undefined;
}

/** The numbers by which clients know the items of a list or a set. None is used twice. */
export interface Numbering {
  /** In the order of the items. */
  readonly serials: readonly number[];
  readonly next: number;
}

/** What maps, sets and lists share: entries in numbered slots, and knowing which of those changed. */
export abstract class CollectionNode<E extends Entry = Entry> extends StateNode {
  readonly type: CollectionType;
  protected readonly slots: (E | undefined)[] = [];
  protected touchedSlots: SlotSet = new SlotSet();
  /** The last commit in which any slot was touched, and the slots that were. */
  private slotsAt = 0;
  private sealedSlots = new SlotSet();
  /** The last commit in which an entry that was already there got another value. */
  private replacedAt = 0;

  constructor(type: CollectionType, codec: CodecKind) {
    super(codec);
    this.type = type;
  }

  /** The entries, in the order in which a game meets them. */
  abstract inOrder(): readonly E[];

  /** Checks new contents, and gives the function that puts them in. That function cannot fail. */
  abstract planRefill(input: unknown, intake: Intake): () => void;

  /**
   * Makes a new live value and leaves the old one as an ordinary collection with the items it had, which is
   * what `const hand = state.hand; state.hand = []` does in JavaScript.
   */
  abstract retireLive(): void;

  childTouched(slot: number): void {
    this.touchSlot(slot);
    this.touch();
  }

  seal(commit: Commit): void {
    if (this.slotsAt === unsealed) this.sealSlots(commit);
    this.isTouched = false;
    this.changedAt = commit.number;
  }

  renew(): void {
    this.slots.forEach((entry, slot) => {
      if (entry === undefined) return;
      entry.renew();
      entry.addedAt = unsealed;
      this.touchSlot(slot);
    });
    this.replacedAt = 0;
    this.slotsAt = unsealed;
    this.isTouched = true;
  }

  protected touchSlot(slot: number): void {
    this.touchedSlots.add(slot);
    this.slotsAt = unsealed;
  }

  /** The slots in which something may have changed for this viewer. */
  protected candidates(walk: Walk, handedOver: boolean): SlotSet {
    return walk.isInStep && !handedOver ? this.sealedSlots : SlotSet.covering(this.slots.length);
  }

  /** Writes the new values of entries that the viewer holds, among the slots that are in both sets. */
  protected writeReplaced(
    walk: Walk,
    candidates: SlotSet,
    held: SlotSet,
    owner: string | undefined,
  ): boolean {
    const { baseline } = walk;
    const series = new SeriesWriter(walk.out);
    if (this.replacedAt > baseline) {
      for (let slot = candidates.next(0, held); slot >= 0; slot = candidates.next(slot + 1, held)) {
        const entry = this.slots[slot];
        if (entry === undefined || entry.setAt <= baseline || entry.addedAt > baseline) continue;
        series.add(slot);
        walk.writeItem(this.type.item, entry, entry.owner ?? owner);
      }
    }
    return series.end();
  }

  /** Writes the changes inside the entries that the viewer holds, among the slots that are in both sets. */
  protected writeChangedInside(
    walk: Walk,
    candidates: SlotSet,
    held: SlotSet,
    owner: string | undefined,
    handedOver: boolean,
  ): boolean {
    const { baseline } = walk;
    const { slots } = this;
    const series = new SeriesWriter(walk.out);
    if (this.slotsAt <= baseline && !handedOver) return series.end();
    for (let slot = candidates.next(0, held); slot >= 0; slot = candidates.next(slot + 1, held)) {
      const entry = slots[slot];
      if (entry === undefined || entry.setAt > baseline) continue;
      const { node } = entry;
      if (node === undefined || (node.changedAt <= baseline && !handedOver)) continue;
      series.propose(slot);
      series.settle(slot, node.writeChanges(walk, entry.owner ?? owner, handedOver));
    }
    return series.end();
  }

  private sealSlots(commit: Commit): void {
    const { slots, touchedSlots } = this;
    for (let slot = touchedSlots.next(0); slot >= 0; slot = touchedSlots.next(slot + 1)) {
      const entry = slots[slot];
      if (entry === undefined || !entry.seal(commit)) continue;
      if (entry.addedAt === unsealed) entry.addedAt = commit.number;
      else this.replacedAt = commit.number;
    }
    this.touchedSlots = this.sealedSlots;
    this.touchedSlots.clear();
    this.sealedSlots = touchedSlots;
    this.slotsAt = commit.number;
  }
}
