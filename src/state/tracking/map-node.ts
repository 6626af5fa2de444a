import type { CodecKind } from "../codec-kind.ts";
import { checkKey, entriesOf, type MapType } from "../schema/collections.ts";
import { explain, pathStep, under } from "../schema/refusal.ts";
import { SeriesWriter } from "../wire/series.ts";
import { assign } from "./assign.ts";
import { Intake } from "./intake.ts";
import { TrackedMap } from "./live-tables.ts";
import { nodeOf, type StateNode } from "./node.ts";
import { SlotSet } from "./slot-set.ts";
import { type TableEntry, TableNode } from "./table-node.ts";
import type { PlayerView } from "./view.ts";
import type { Walk } from "./walk.ts";

/** What one player sees of one filtered map. */
export class Sight {
  /** The slots that are in the player's view. */
  readonly wanted: SlotSet = new SlotSet();
  /** The slots that the player's last patch left them with. */
  readonly held: SlotSet = new SlotSet();
  size = 0;
  /** Whether `wanted` has been changed since that patch. */
  isEdited = false;

  /** Tells whether `slot` was in view. */
  drop(slot: number): boolean {
    if (!this.wanted.delete(slot)) return false;
    this.size--;
    this.isEdited = true;
    return true;
  }
}

export class MapNode extends TableNode {
  live: TrackedMap = new TrackedMap(this, []);
  /** Undefined unless the map is filtered by views. */
  readonly sights: Map<PlayerView, Sight> | undefined;
  private readonly isOwnedByKey: boolean;

  constructor(type: MapType, codec: CodecKind) {
    super(type, codec);
    this.sights = type.isFiltered ? new Map() : undefined;
    this.isOwnedByKey = type.isOwnedByKey;
  }

  valueAt(slot: number): unknown {
    return this.slots[slot]?.value;
  }

  /** The player who owns the item in `slot` by virtue of its key. */
  ownerAt(slot: number): string | undefined {
    return this.slots[slot]?.owner;
  }

  keysIn({ wanted }: Sight): string[] {
    const keys: string[] = [];
    for (let slot = wanted.next(0); slot >= 0; slot = wanted.next(slot + 1)) {
      keys.push((this.slots[slot] as TableEntry).name as string);
    }
    return keys;
  }

  /** Puts those of `keys` that are here first, in that order. */
  reorder(keys: readonly string[]): void {
    const ordered = [...keys.filter((key) => this.live.has(key)), ...this.live.keys()];
    const contents = new Map(ordered.map((key) => [key, this.live.get(key)]));
    Intake.run(this.codec, (intake) => this.planRefill(contents, intake))();
  }

  set(key: string, input: unknown): void {
    const entry = this.find(key);
    try {
      if (entry === undefined) {
        checkKey(key);
        this.checkRoom();
        this.append(key, this.take(key, input));
      } else if (!this.reassign(entry, key, input)) {
        return;
      }
    } catch (thrown) {
      throw explain(thrown, this.path);
    }
    this.touch();
  }

  planRefill(input: unknown, intake: Intake): () => void {
    const given = entriesOf(input);
    const reused = new Set<StateNode>();
    const taken = given.map(([key, item]) => {
      const node = nodeOf(item);
      if (node?.parent !== this || reused.has(node)) return intake.takeAt(key, this.type.item, item);
      reused.add(node);
      return node;
    });
    return () => {
      const keys = given.map(([key]) => key);
      const kept = this.keepInOrder(keys);
      const replaced = [...kept.entries()].filter(
        ([index, { node, value }]) => (node ?? value) !== taken[index],
      );
      // All are released before any is held, because an item may be moving from one key to another.
      for (const [, entry] of replaced) entry.release();
      for (const [index, entry] of replaced) {
        entry.hold(taken[index], this, entry.slot);
        this.noteReplaced(entry);
      }
      for (let index = kept.length; index < keys.length; index++)
        this.append(keys[index] as string, taken[index]);
      this.touch();
    };
  }

  retireLive(): void {
    TrackedMap.retire(this.live);
    this.live = new TrackedMap(this, this.live);
  }

  pathTo(slot: number): string {
    return this.path + pathStep(this.slots[slot]?.name ?? slot);
  }

  override renew(): void {
    for (const view of this.sights?.keys() ?? []) view.forget(this);
    super.renew();
  }

  override writeWhole(walk: Walk, owner: string | undefined): void {
    if (this.sights === undefined) {
      super.writeWhole(walk, owner);
      return;
    }
    const sight = this.sights.get(walk.consultView()) ?? new Sight();
    sight.held.clear();
    this.writeEntering(walk, sight, owner);
  }

  override writeChanges(walk: Walk, owner: string | undefined, handedOver: boolean): boolean {
    if (this.sights === undefined) return super.writeChanges(walk, owner, handedOver);
    const sight = this.sights.get(walk.consultView());
    if (sight === undefined) return false;
    const slots = this.candidates(walk, handedOver);
    const left = this.writeLeaving(walk, sight);
    const replaced = this.writeReplaced(walk, slots, sight.held, owner);
    const moved = this.rows?.writeMoved(walk, sight.held);
    const changed = this.writeChangedInside(walk, slots, sight.held, owner, handedOver);
    const entered = sight.isEdited ? this.writeEntering(walk, sight, owner) : walk.out.flag(false);
    return left || replaced || moved || changed || entered;
  }

  protected liveValueOf(key: unknown): unknown {
    return this.live.get(key as string);
  }

  protected forget(entry: TableEntry): void {
    Map.prototype.delete.call(this.live, entry.key);
    this.leaveViews(entry.slot);
  }

  private take(key: string, input: unknown): unknown {
    try {
      return Intake.takeOne(this.codec, this.type.item, input);
    } catch (thrown) {
      throw under(key, thrown);
    }
  }

  private append(key: string, taken: unknown): void {
    const entry = this.insert(key, key, taken);
    if (this.isOwnedByKey) entry.owner = key;
    Map.prototype.set.call(this.live, key, entry.value);
  }

  private reassign(entry: TableEntry, key: string, input: unknown): boolean {
    try {
      if (!assign(entry, this.type.item, input, this, entry.slot)) return false;
    } catch (thrown) {
      throw under(key, thrown);
    }
    this.noteReplaced(entry);
    return true;
  }

  private noteReplaced(entry: TableEntry): void {
    Map.prototype.set.call(this.live, entry.key, entry.value);
    this.touchSlot(entry.slot);
    this.leaveViews(entry.slot);
  }

  private leaveViews(slot: number): void {
    if (this.sights === undefined) return;
    for (const sight of this.sights.values()) sight.drop(slot);
  }

  private writeLeaving(walk: Walk, { wanted, held, isEdited }: Sight): boolean {
    const series = new SeriesWriter(walk.out);
    for (let slot = isEdited ? held.next(0) : -1; slot >= 0; slot = held.next(slot + 1)) {
      // A wanted slot may have passed to another entity, which must not be taken for the one that is held.
      if (wanted.has(slot) && (this.slots[slot] as TableEntry).addedAt <= walk.baseline) continue;
      held.delete(slot);
      series.add(slot);
    }
    return series.end();
  }

  private writeEntering(walk: Walk, sight: Sight, owner: string | undefined): boolean {
    const { wanted, held } = sight;
    let previousSlot = -1;
    for (let slot = wanted.next(0); slot >= 0; slot = wanted.next(slot + 1)) {
      if (held.has(slot)) continue;
      held.add(slot);
      this.writeAdded(walk, this.slots[slot] as TableEntry, previousSlot, owner);
      previousSlot = slot;
    }
    walk.out.flag(false);
    sight.isEdited = false;
    return previousSlot >= 0;
  }
}
