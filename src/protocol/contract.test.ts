import { expect, test } from "vitest";
import { defineContract, definePlace, t } from "../script-api/server.ts";

test.each([
  [{ state: { x: t.uint8() } }, "state must be a t.struct"],
  [{ state: t.map(t.uint8()) }, "state must be a t.struct"],
  [{ message: {} }, '"message" is not one of its parts (state, messages,'],
  [{ messages: { buy: { item: t.string() } } }, "messages.buy must be a t.* type or a Standard Schema"],
  [{ events: { hit: t.string } }, "events.hit must be a t.* type or a Standard Schema, got a function"],
  [{ answers: { buy: t.bool() } }, "answers.buy answers no message"],
  [{ phases: ["a", "a"] }, "each given once"],
  [undefined, "expected an object"],
])("a mistaken contract names its fault (%#)", (declared, message) => {
  expect(() => defineContract(declared)).toThrow(message);
});

test("a mistaken place names its fault", () => {
  expect(() => definePlace({ setup() {} })).toThrow("first argument must be a contract");
  expect(() => definePlace(defineContract({}), { setUp() {} })).toThrow('"setUp" is not one of its options');
});
