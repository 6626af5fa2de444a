import { nodeKey } from "../schema/links.ts";
import type { ListNode } from "./list-node.ts";

type Mutator = (list: ListNode, args: unknown[]) => unknown;

/** Runs an array method on a copy, so that a throw changes nothing, and then takes the result. */
function viaCopy(method: (...args: never[]) => unknown): Mutator {
  return (list, args) => {
    const copy = list.values.slice();
    Reflect.apply(method, copy, args);
    list.splice(0, list.values.length, copy);
    return list.live;
  };
}

function clamp(value: number, max: number): number {
  return Math.min(Math.max(value, 0), max);
}

function toInteger(value: unknown): number {
  return Math.trunc(Number(value)) || 0;
}

// Left to themselves these would move items one assignment at a time, copying each struct on the way.
const mutators: Readonly<Record<string, Mutator>> = {
  push(list, items) {
    list.splice(list.values.length, 0, items);
    return list.values.length;
  },
  unshift(list, items) {
    list.splice(0, 0, items);
    return list.values.length;
  },
  pop: (list) => (list.values.length > 0 ? list.splice(list.values.length - 1, 1, [])[0] : undefined),
  shift: (list) => (list.values.length > 0 ? list.splice(0, 1, [])[0] : undefined),
  splice(list, args) {
    const { length } = list.values;
    const offset = toInteger(args[0]);
    const start = clamp(offset < 0 ? length + offset : offset, length);
    const count = args.length === 1 ? length - start : clamp(toInteger(args[1]), length - start);
    return list.splice(start, count, args.slice(2));
  },
  sort: /* @__PURE__ */ viaCopy(Array.prototype.sort),
  reverse: /* @__PURE__ */ viaCopy(Array.prototype.reverse),
  fill: /* @__PURE__ */ viaCopy(Array.prototype.fill),
  copyWithin: /* @__PURE__ */ viaCopy(Array.prototype.copyWithin),
};

/**
 * The traps of the proxy through which a game uses a list. Reads go straight to a real array of its values.
 */
export class ListTraps implements ProxyHandler<unknown[]> {
  /**
   * Undefined once the list is retired by an assignment to its field; from then on it is an ordinary array.
   */
  list: ListNode | undefined;
  private lastRead: string | symbol | undefined = undefined;

  constructor(list: ListNode) {
    this.list = list;
  }

  get(values: unknown[], key: string | symbol): unknown {
    const value = values[key as keyof unknown[]];
    const { list } = this;
    this.lastRead = key;
    if (typeof value !== "function" || list === undefined) return key === nodeKey ? list : value;
    // Loops skip the proxy, which is many times faster.
    if (key === Symbol.iterator) return () => values.values();
    const mutator = Object.hasOwn(mutators, key) ? mutators[key as string] : undefined;
    if (mutator === undefined) return value;
    // Checked at the call, because working out the arguments may have retired the list.
    return (...args: unknown[]) => (this.list ? mutator(list, args) : Reflect.apply(value, values, args));
  }

  set(values: unknown[], key: string | symbol, value: unknown): boolean {
    if (this.list === undefined) return Reflect.set(values, key, value);
    // Called on a list rather than by it, `unshift` and `splice` begin by moving its last item past its end.
    const isMovingLast = this.lastRead === `${values.length - 1}` && value === values.at(-1);
    this.lastRead = undefined;
    if (key === "length") this.list.truncate(value);
    else this.list.setItem(key, value, isMovingLast);
    return true;
  }

  deleteProperty(values: unknown[], key: string | symbol): boolean {
    if (this.list === undefined) return Reflect.deleteProperty(values, key);
    // Called that way, `pop`, `shift` and `splice` end by deleting from the back, and then set the length.
    if (key !== `${values.length - 1}`) this.list.refuse("cannot have holes; remove items with splice");
    this.list.truncate(values.length - 1);
    return true;
  }

  defineProperty(values: unknown[], key: string | symbol, descriptor: PropertyDescriptor): boolean {
    this.list?.refuse("cannot have properties defined on it");
    return Reflect.defineProperty(values, key, descriptor);
  }

  preventExtensions(values: unknown[]): boolean {
    this.list?.refuse("cannot be frozen or sealed");
    return Reflect.preventExtensions(values);
  }
}
