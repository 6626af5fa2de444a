import { expect, test } from "vitest";
import { createMirror, describeSchema, t } from "../index.ts";
import { failure } from "../test-support/client.ts";

test("a description has no trace of private fields or defaults, and is cached", () => {
  const secrets = {
    seed: t.uint32().private(),
    plan: t.optional(t.struct({ target: t.enum(["north"]) }).private()),
    both: t.string().private().owner(),
  };
  const WithSecrets = t.struct({
    ...secrets,
    units: t.list(t.struct({ ...secrets, hp: t.uint8().default(77) })),
  });
  const Without = t.struct({ units: t.list(t.struct({ hp: t.uint8() })) });
  expect(describeSchema(WithSecrets)).toEqual(describeSchema(Without));
  expect(describeSchema(WithSecrets)).toBe(describeSchema(WithSecrets));
});

const described = (...types: unknown[]) => ({ format: 1, types });
const doubling = Array.from({ length: 60 }, (_, index) => [
  "struct",
  ["a", "b"].map((name) => [name, index, false]),
]);

test.each<[string, unknown]>([
  ["nothing", undefined],
  ["text", "struct"],
  ["no types", described()],
  ["another format", { format: 2, types: [["struct", []]] }],
  ["a root that is not a struct", described(["bool"])],
  ["a null type", described(null)],
  ["an unknown type", described(["create"], ["struct", []])],
  ["an inherited name as a type", described(["constructor"], ["struct", []])],
  ["a type that holds itself", described(["struct", [["self", 0, false]]])],
  ["an index that is not a number", described(["bool"], ["struct", [["a", "length", false]]])],
  ["a field named __proto__", described(["bool"], ["struct", [["__proto__", 0, false]]])],
  ["code as a number", described(["fixed", "0;alert()", 1, 1], ["struct", []])],
  ["a union of numbers", described(["uint8"], ["union", "kind", [0]], ["struct", []])],
  ["structs that double at every level", described(["bool"], ...doubling)],
  ["endless nesting", described(["bool"], ...Array.from({ length: 9999 }, (_, index) => ["list", index]))],
])("a description of %s is refused", (_name, description) => {
  expect(() => createMirror(description)).toThrow(failure("bad-data", "description is unusable"));
});
