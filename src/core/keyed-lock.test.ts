import { setImmediate as settle } from "node:timers/promises";
import { expect, test } from "vitest";
import { defer } from "./deferred.ts";
import { KeyedLock } from "./keyed-lock.ts";

test("jobs that share a key take turns, others overlap, and a failure frees its keys", async () => {
  const lock = new KeyedLock();
  const first = defer();
  const started = [];
  const job = (name, keys, work) =>
    lock.run(keys, async () => {
      started.push(name);
      await work;
    });
  const jobs = [
    job("ab", ["a", "b"], first.promise),
    job("ba", ["b", "a"]),
    job("c", ["c"]),
    job("a", ["a"]),
  ];

  await settle();
  expect(started).toEqual(["ab", "c"]);
  first.reject(new Error("failed"));

  const outcomes = await Promise.allSettled(jobs);
  expect(started).toEqual(["ab", "c", "ba", "a"]);
  expect(outcomes.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled", "fulfilled"]);
});
