import { type Commit, StateNode, unsealed } from "./node.ts";

/** One loose field of a struct, or one item of a collection. */
export class Holding {
  /** What a game reads. */
  value: unknown = undefined;
  /** The node behind the value, unless it is a leaf. */
  node: StateNode | undefined = undefined;
  /** The commit in which the value was last replaced. */
  setAt: number = unsealed;

  /** Takes what an `Intake` gave, a node or a leaf, in place of the present value. */
  hold(taken: unknown, parent: StateNode, slot: number): void {
    this.release();
    if (taken instanceof StateNode) {
      taken.attach(parent, slot);
      this.node = taken;
      this.value = taken.live;
    } else {
      this.value = taken;
    }
    this.setAt = unsealed;
  }

  /** Detaches the node, which stays usable and can be adopted elsewhere. */
  release(): void {
    this.node?.detach();
    this.node = undefined;
  }

  /** Tells whether the value was replaced. */
  seal(commit: Commit): boolean {
    if (this.node?.isTouched) this.node.seal(commit);
    if (this.setAt !== unsealed) return false;
    this.setAt = commit.number;
    return true;
  }

  renew(): void {
    this.setAt = unsealed;
    this.node?.renew();
  }
}
