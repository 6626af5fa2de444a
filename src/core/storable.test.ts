import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "./limits.ts";
import { storableToJson } from "./storable.ts";

const nest = (depth) => (depth === 0 ? 1 : [nest(depth - 1)]);
const cycle = { items: [] };
cycle.items.push(cycle);

test("whatever JSON keeps whole is storable", () => {
  const property = fc.property(fc.jsonValue({ maxDepth: 6 }), (value) => {
    expect(storableToJson(value, "value", 1e6)).toBe(JSON.stringify(value));
  });
  fc.assert(property, { seed: 1 });
  expect(storableToJson({ a: undefined, b: nest(limits.storableDepth - 1) }, "value", 1e6)).toMatch(
    /^{"b":\[/,
  );
});

test.each([
  [{ a: [1, Number.NaN] }, "value.a[1] cannot be stored: it is NaN"],
  [[undefined], "value[0] cannot be stored: it is undefined"],
  [{ run() {} }, "value.run cannot be stored: it is a function"],
  [{ seen: new Set() }, "value.seen cannot be stored: it is an instance of Set"],
  [cycle, "value.items[0] cannot be stored: it contains itself"],
  [nest(limits.storableDepth + 1), "is over 32 levels deep"],
])("a value that JSON would change is refused with its path (%#)", (value, message) => {
  expect(() => storableToJson(value, "value", 1e6)).toThrow(message);
});

test("a small value that repeats its parts a billion times is refused without being written out", () => {
  let value = [1];
  for (let depth = 0; depth < 30; depth++) value = [value, value];
  expect(() => storableToJson(value, "value", 1000)).toThrow(expect.objectContaining({ code: "too-large" }));
});
