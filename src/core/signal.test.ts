import { expect, test } from "vitest";
import { Emitter } from "./signal.ts";

test("handlers run in order until they unsubscribe, even in the middle of a firing", () => {
  const emitter = new Emitter();
  const calls = [];
  emitter.on((value) => {
    calls.push(`first ${value}`);
    stopSecond();
    if (value === 1) emitter.on((later) => calls.push(`added ${later}`));
  });
  const stopSecond = emitter.on((value) => calls.push(`second ${value}`));
  emitter.emit(1);
  emitter.emit(2);
  expect(calls).toEqual(["first 1", "first 2", "added 2"]);
});

test("one function added twice is two subscriptions", () => {
  const emitter = new Emitter();
  let calls = 0;
  const count = () => calls++;
  emitter.on(count)();
  emitter.on(count);
  emitter.on(count)();
  emitter.emit();
  expect(calls).toBe(1);
});

test("next gives the first argument of one firing and then lets go", async () => {
  const emitter = new Emitter();
  const next = emitter.next();
  emitter.emit("a", "b");
  expect([await next, emitter.hasHandlers]).toEqual(["a", false]);
});

test("a throw or a rejection is reported, and later handlers still run", async () => {
  const reported = [];
  const emitter = new Emitter((error) => reported.push(error.message));
  emitter.on(() => {
    throw new Error("now");
  });
  emitter.on(() => Promise.reject(new Error("later")));
  const next = emitter.next();
  emitter.emit(1);
  expect([await next, reported]).toEqual([1, ["now", "later"]]);
});
