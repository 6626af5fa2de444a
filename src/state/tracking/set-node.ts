import { itemsOf } from "../schema/collections.ts";
import { explain } from "../schema/refusal.ts";
import { isStructLike } from "../schema/structs.ts";
import type { Numbering } from "./collection-node.ts";
import { Intake } from "./intake.ts";
import { TrackedSet } from "./live-tables.ts";
import { nodeOf, StateNode } from "./node.ts";
import { type TableEntry, TableNode } from "./table-node.ts";

/** A name is a serial number, in the base that makes it shortest. */
const nameRadix = 36;

function keyOf(taken: unknown): unknown {
  return taken instanceof StateNode ? taken.live : taken;
}

export class SetNode extends TableNode {
  live: TrackedSet = new TrackedSet(this, []);
  /** Structs have no value to be known by, so each gets a name that is never used again. */
  private namesGiven = 0;

  /** Empty for a set of anything but structs. */
  get numbering(): Numbering {
    const named = isStructLike(this.type.item) ? this.inOrder() : [];
    return {
      serials: named.map(({ name }) => Number.parseInt(name as string, nameRadix)),
      next: this.namesGiven,
    };
  }

  /** Only for a set that no client has been sent. Items beyond the given serials get new ones. */
  renumber({ serials, next }: Numbering): void {
    if (!isStructLike(this.type.item)) return;
    this.namesGiven = next;
    this.inOrder().forEach((entry, index) => {
      entry.name = (serials[index] ?? this.namesGiven++).toString(nameRadix);
    });
  }

  add(input: unknown): void {
    if (this.live.has(input)) return;
    try {
      this.checkRoom();
      const taken = Intake.run(this.codec, (intake) => intake.takeAt(this.live.size, this.type.item, input));
      // Rounding can turn a new number into one that is already here.
      if (this.live.has(taken)) return;
      this.append(taken);
    } catch (thrown) {
      throw explain(thrown, this.path);
    }
    this.touch();
  }

  planRefill(input: unknown, intake: Intake): () => void {
    const taken = [...new Set(itemsOf(input))].map((item, index) => {
      const node = nodeOf(item);
      return node?.parent === this ? node : intake.takeAt(index, this.type.item, item);
    });
    return () => {
      const distinct = [...new Set(taken)];
      for (const item of distinct.slice(this.keepInOrder(distinct.map(keyOf)).length)) this.append(item);
      this.touch();
    };
  }

  retireLive(): void {
    TrackedSet.retire(this.live);
    this.live = new TrackedSet(this, this.live);
  }

  pathTo(_slot: number, child: StateNode): string {
    return `${this.path}[${[...this.live].indexOf(child.live)}]`;
  }

  protected liveValueOf(key: unknown): unknown {
    return key;
  }

  protected forget(entry: TableEntry): void {
    Set.prototype.delete.call(this.live, entry.key);
  }

  private append(taken: unknown): void {
    const name = taken instanceof StateNode ? (this.namesGiven++).toString(nameRadix) : undefined;
    Set.prototype.add.call(this.live, this.insert(keyOf(taken), name, taken).value);
  }
}
