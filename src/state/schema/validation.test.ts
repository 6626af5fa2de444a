import { describe, expect, test } from "vitest";
import { limits } from "../../core/limits.ts";
import { type FieldType, t, toPlainFor, trackState } from "../index.ts";
import { failure } from "../test-support/client.ts";

const validate = (type: FieldType, input: unknown) => type["~standard"].validate(input);
const issue = (path: (string | number)[], text: string) => ({
  issues: [{ path, message: expect.stringContaining(text) }],
});

describe("as a Standard Schema, a type", () => {
  const Order = t.struct({
    item: t.string(),
    count: t.uint8().default(1),
    note: t.optional(t.string()),
    cost: t.uint16().private(),
  });

  test("fills defaults, and leaves out unknown and private fields", () => {
    expect(validate(Order, { item: "bow", cost: 3, admin: true })).toStrictEqual({
      value: { item: "bow", count: 1 },
    });
  });

  test("refuses a missing field that is neither optional nor has a default", () => {
    expect(validate(Order, {})).toEqual(issue(["item"], "is missing"));
    expect(validate(t.struct({ list: t.list(t.bool()) }), {})).toEqual(issue(["list"], "is missing"));
  });

  test("gives the path of an issue", () => {
    const type = t.struct({ orders: t.map(t.list(Order)) });
    const result = validate(type, { orders: { ada: [{ item: "a" }, { item: "b", count: 256 }] } });
    expect(result).toEqual(issue(["orders", "ada", 1, "count"], "from 0 to 255, not 256"));
  });

  test("gives a fresh plain copy of Maps, Sets, bytes and JSON", () => {
    const type = t.struct({ map: t.map(t.int8()), set: t.set(t.string()), bytes: t.bytes(), json: t.json() });
    const input = {
      map: new Map([["a", 1]]),
      set: new Set(["x"]),
      bytes: Buffer.from([1]),
      json: { a: [1] },
    };
    const result = validate(type, input);
    input.bytes[0] = 9;
    input.json.a.push(2);
    expect(result).toStrictEqual({
      value: { map: { a: 1 }, set: ["x"], bytes: Uint8Array.of(1), json: { a: [1] } },
    });
  });

  test("takes live state, and shows none of its private fields", () => {
    const State = t.struct({ orders: t.map(Order), queue: t.list(Order) });
    const { state } = trackState(State);
    state.orders.set("ada", { item: "bow", cost: 7 });
    state.queue.push({ item: "axe", cost: 8, note: "soon" });
    const plain = {
      orders: { ada: { item: "bow", count: 1 } },
      queue: [{ item: "axe", count: 1, note: "soon" }],
    };
    expect(validate(State, state)).toStrictEqual({ value: plain });
    expect(toPlainFor(state, undefined)).toStrictEqual(plain);
    expect(toPlainFor(state.queue, undefined)).toStrictEqual(plain.queue);
    expect(() => toPlainFor({}, undefined)).toThrow(failure("invalid-argument", "not part of a state"));
  });

  test("never reads a field that is private in the struct it is given", () => {
    const Seat = t.struct({ name: t.string(), role: t.string().private() });
    const draft = t.create(Seat, { name: "ada", role: "wolf" });
    const { seat } = trackState(t.struct({ seat: Seat.default({ name: "ada", role: "wolf" }) })).state;
    const Shown = t.struct({ name: t.string(), role: t.optional(t.string()) });
    for (const source of [seat, draft]) {
      expect(validate(t.list(Shown), [source])).toStrictEqual({ value: [{ name: "ada" }] });
      expect(validate(t.struct({ role: t.string() }), source)).toEqual(issue(["role"], "is missing"));
    }
    const { role: _role, ...rest } = seat;
    expect(validate(t.list(Shown), [rest])).toEqual(issue([0], "spread t.plain(struct)"));
  });

  test("treats __proto__ and inherited names as data", () => {
    const hostile = JSON.parse('{"__proto__": {"admin": true}}');
    const { value } = validate(t.map(t.struct({ admin: t.bool() })), hostile) as { value: object };
    expect(Object.getPrototypeOf(value)).toBe(Object.prototype);
    expect(Object.entries(value)).toEqual([["__proto__", { admin: true }]]);
    expect(validate(t.struct({ admin: t.bool() }), hostile)).toEqual(issue(["admin"], "is missing"));
    expect(validate(t.struct({ constructor: t.optional(t.string()) }), {})).toStrictEqual({ value: {} });
  });

  test("picks a union's variant by its tag", () => {
    const Shape = t.union("kind", [
      t.struct({ kind: t.literal("dot") }),
      t.struct({ kind: t.literal("box"), side: t.uint8() }),
    ]);
    expect(validate(Shape, { kind: "dot", side: 2 })).toStrictEqual({ value: { kind: "dot" } });
    expect(validate(Shape, { kind: "box" })).toEqual(issue(["side"], "is missing"));
    expect(validate(Shape, { kind: "toString" })).toEqual(issue(["kind"], 'one of "dot", "box"'));
  });

  test.each<[string, FieldType, unknown]>([
    ["a number as a flag", t.bool(), 1],
    ["a fraction as an integer", t.int32(), 0.5],
    ["text as a number", t.uint8(), "1"],
    ["NaN", t.fixed(0, 1, 0.1), Number.NaN],
    ["infinity", t.float64(), Number.POSITIVE_INFINITY],
    ["a float that overflows", t.float32(), 1e39],
    ["a list as a struct", t.struct({}), []],
    ["null as a struct", t.struct({}), null],
    ["a list as a map", t.map(t.bool()), []],
    ["text as a list", t.list(t.string()), "ab"],
    ["a list as bytes", t.bytes(), [1]],
    ["a function as JSON", t.json(), { run() {} }],
    ["too long a key", t.map(t.bool()), { ["k".repeat(limits.keyCharacters + 1)]: true }],
    ["too long a text", t.string(), "é".repeat(limits.valueBytes / 2 + 1)],
    ["too long a list", t.list(t.optional(t.bool())), new Array(limits.collectionItems + 1)],
  ])("refuses %s", (_name, type, input) => {
    expect(validate(type, input)).toEqual({ issues: [{ path: [], message: expect.any(String) }] });
  });
});

describe("a schema is refused for", () => {
  const Tagged = t.struct({ kind: t.literal("a") });
  const nested = (depth: number): FieldType => (depth === 0 ? t.bool() : t.list(nested(depth - 1)));
  const doubled = (depth: number): FieldType => {
    const inner = depth === 0 ? t.bool() : doubled(depth - 1);
    return t.struct({ a: inner, b: inner });
  };

  test.each<[string, () => unknown]>([
    ["call it", () => t.struct({ name: t.string as never })],
    ["cannot be named __proto__", () => t.struct({ ["__proto__"]: t.bool() })],
    ["cannot be named toJSON", () => t.struct({ toJSON: t.bool() })],
    ["a greater maximum", () => t.fixed(1, 1, 0.1)],
    ["over 2^32 steps", () => t.fixed(0, 1e9, 0.001)],
    ["twice", () => t.enum(["a", "a"])],
    ["1 to", () => t.enum([])],
    ["not on its item type", () => t.list(t.string().private())],
    ["not on its item type", () => t.map(t.optional(t.string().owner()))],
    ["t.map takes", () => t.map(Tagged, { veiw: true } as never)],
    ["must hold structs", () => t.map(t.string(), { view: true })],
    ["t.set holds", () => t.set(t.json())],
    ["exact", () => t.set(t.fixed(0, 1, 0.1))],
    ["public t.literal", () => t.union("type", [Tagged])],
    ["have the same", () => t.union("kind", [Tagged, Tagged])],
    ["nested more than", () => nested(limits.schemaDepth + 1)],
    ["fields in all", () => doubled(20)],
    // @ts-expect-error: the compiler names the number types too.
    ["use t.float64() for any number", () => t.number()],
    ["must be a t.struct", () => trackState(t.map(Tagged) as never)],
  ])("its reason: %s", (text, make) => {
    expect(make).toThrow(failure("invalid-schema", text));
  });

  test("a default that does not fit", () => {
    expect(() => t.uint8().default(300)).toThrow(failure("invalid-value", "The default must be"));
  });
});
