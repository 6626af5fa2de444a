import type { FieldType } from "../schema/field-type.ts";
import type { CollectionNode } from "./collection-node.ts";
import type { Holding } from "./holding.ts";
import { Intake } from "./intake.ts";
import { nodeOf, type StateNode } from "./node.ts";

/**
 * Assigns to a field or an item that already exists. The caller then marks it as touched.
 *
 * @returns false if that changed nothing.
 */
export function assign(
  holding: Holding,
  type: FieldType,
  input: unknown,
  parent: StateNode,
  slot: number,
): boolean {
  // Assigning the same bytes again is how a game says that it has written into them.
  if (input === holding.value && !(input instanceof Uint8Array)) return false;
  const { node } = holding;
  if (node !== undefined && "planRefill" in node && input !== undefined && input !== null) {
    const incoming = nodeOf(input);
    // Refilled rather than replaced, so that in `list = list.filter(…)` the items that stay are not sent
    // again.
    if (incoming === undefined || incoming.parent !== undefined) {
      const collection = node as CollectionNode;
      const refill = Intake.run(parent.codec, (intake) => collection.planRefill(input, intake));
      collection.retireLive();
      holding.value = collection.live;
      refill();
      return true;
    }
  }
  const taken = Intake.takeOne(parent.codec, type, input);
  if (taken === holding.value) return false;
  holding.hold(taken, parent, slot);
  return true;
}
