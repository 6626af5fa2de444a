import { nodeKey } from "../schema/links.ts";
import type { MapNode } from "./map-node.ts";
import type { SetNode } from "./set-node.ts";

// Real Maps and Sets, so that reading is native. Writing goes through the node, until the collection is
// retired by an assignment to its field; from then on it is an ordinary one. They take no properties, so
// that `map[key] = value` throws rather than going unsent.

export class TrackedMap extends Map<string, unknown> {
  #node: MapNode | undefined;

  constructor(node: MapNode, contents: Iterable<[string, unknown]>) {
    super();
    for (const [key, value] of contents) super.set(key, value);
    this.#node = node;
    Object.preventExtensions(this);
  }

  static retire(map: TrackedMap): void {
    map.#node = undefined;
  }

  static {
    Object.defineProperty(TrackedMap.prototype, nodeKey, {
      get(this: TrackedMap) {
        return this.#node;
      },
    });
  }

  override set(key: string, value: unknown): this {
    if (this.#node === undefined) return super.set(key, value);
    this.#node.set(key, value);
    return this;
  }

  override delete(key: string): boolean {
    return this.#node === undefined ? super.delete(key) : this.#node.delete(key);
  }

  override clear(): void {
    if (this.#node === undefined) super.clear();
    else this.#node.clear();
  }

  toJSON(): Record<string, unknown> {
    return Object.fromEntries(this);
  }
}

export class TrackedSet extends Set<unknown> {
  #node: SetNode | undefined;

  constructor(node: SetNode, contents: Iterable<unknown>) {
    super();
    for (const value of contents) super.add(value);
    this.#node = node;
    Object.preventExtensions(this);
  }

  static retire(set: TrackedSet): void {
    set.#node = undefined;
  }

  static {
    Object.defineProperty(TrackedSet.prototype, nodeKey, {
      get(this: TrackedSet) {
        return this.#node;
      },
    });
  }

  override add(value: unknown): this {
    if (this.#node === undefined) return super.add(value);
    this.#node.add(value);
    return this;
  }

  override delete(value: unknown): boolean {
    return this.#node === undefined ? super.delete(value) : this.#node.delete(value);
  }

  override clear(): void {
    if (this.#node === undefined) super.clear();
    else this.#node.clear();
  }

  toJSON(): unknown[] {
    return [...this];
  }
}
