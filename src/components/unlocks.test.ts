import { expect, test } from "vitest";
import { defineUnlocks } from "../script-api/shared.ts";
import { readBy } from "../testing/test-support/harness.ts";
import { firings, startTable } from "./test-support/table.ts";

const recipes = defineUnlocks(["longbow", "bread"]);

async function startRecipes() {
  const table = await startTable([recipes]);
  return { ...table, unlocks: () => table.server().components.get(recipes) };
}

test("a player's own unlock is told once, to them alone, and can be locked again", async () => {
  const { unlocks, ada, bob, settle } = await startRecipes();
  const [onServer, onClient] = [firings(unlocks().changed), firings(ada.place.component(recipes).changed)];
  unlocks().unlock(ada.player(), "longbow");
  unlocks().unlock(ada.id, "longbow");
  await settle();
  expect([ada, bob].map(({ place }) => place.component(recipes).has("longbow"))).toEqual([true, false]);
  expect(readBy(bob.client)).not.toContain("longbow");
  unlocks().lock(ada.id, "longbow");
  unlocks().lock(bob.id, "longbow");
  await settle();
  expect(onServer).toEqual([
    ["longbow", true, ada.id],
    ["longbow", false, ada.id],
  ]);
  expect(onClient).toEqual([
    ["longbow", true],
    ["longbow", false],
  ]);
});

test("an unlock for all reaches joiners, and locking for all takes players' own too", async () => {
  const { unlocks, ada, bob, join } = await startRecipes();
  unlocks().unlock(ada.id, "bread");
  unlocks().unlockForAll("bread");
  unlocks().lock(bob.id, "bread");
  expect([(await join("Cy")).place.component(recipes).list(), unlocks().list(bob.id)]).toEqual([
    ["bread"],
    ["bread"],
  ]);
  unlocks().lockForAll("bread");
  expect([unlocks().has(ada.id, "bread"), unlocks().has(bob.id, "bread")]).toEqual([false, false]);
});

test("unlocks outlast a drop, a crash, and a build that has lost a name", async () => {
  const { unlocks, ada, crash, deploy, whileDropped } = await startRecipes();
  const changes = firings(ada.place.component(recipes).changed);
  await whileDropped(ada, () => {
    unlocks().unlock(ada.id, "longbow");
    unlocks().unlockForAll("bread");
  });
  await crash();
  expect(changes).toEqual([
    ["longbow", true],
    ["bread", true],
  ]);
  expect(unlocks().list(ada.id)).toEqual(["longbow", "bread"]);
  const next = defineUnlocks(["longbow", "cake"]);
  await deploy([next]);
  expect(ada.place.component(next).list()).toEqual(["longbow"]);
});

test("mistakes are named", async () => {
  const { unlocks, ada } = await startRecipes();
  expect(() => unlocks().unlock(ada.id, "cake")).toThrow(
    'There is no unlock "cake"; there are longbow, bread',
  );
  expect(() => unlocks().unlock(undefined, "bread")).toThrow("Expected a player");
  expect(() => ada.place.component(recipes).has("cake")).toThrow("There is no unlock");
  for (const names of [["a", "a"], [1], "a"]) expect(() => defineUnlocks(names)).toThrow("each given once");
});
