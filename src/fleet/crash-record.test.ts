import { expect, test } from "vitest";
import { limits } from "../core/limits.ts";
import { CrashRecord } from "./crash-record.ts";

function after(loss, circumstances, secondsApart = 1) {
  const record = new CrashRecord();
  for (let crash = 0; crash < limits.crashesPerServer; crash++) {
    const now = crash * secondsApart;
    record.note(
      { cause: "boom", wasKilled: false, ...loss },
      { serverId: "mine", wasAlone: false, wasStarting: false, now, ...circumstances },
    );
  }
  return [record.verdict !== undefined, record.company];
}

test("a server is condemned only for crashes that are its own, and tried alone where that is in doubt", () => {
  expect(after({ culprit: "mine" })).toEqual([true, "alone"]);
  expect(after({ culprit: "other" })).toEqual([false, "replacement"]);
  expect(after({})).toEqual([false, "alone"]);
  expect(after({}, { wasAlone: true })).toEqual([true, "alone"]);
  expect(after({ wasKilled: true }, { wasAlone: true })).toEqual([false, "replacement"]);
  expect(after({ wasKilled: true }, { wasAlone: true, wasStarting: true })).toEqual([true, "alone"]);
  expect(after({ culprit: "mine" }, {}, limits.crashMemorySeconds + 1)).toEqual([false, "alone"]);
});
