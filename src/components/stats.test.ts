import { expect, test } from "vitest";
import { limits } from "../core/limits.ts";
import { defineStats, t } from "../script-api/shared.ts";
import { watch } from "../state/index.ts";
import { collect, plain, readBy } from "../testing/test-support/harness.ts";
import { startTable } from "./test-support/table.ts";

const scores = defineStats({ kills: t.uint16(), lives: t.uint8().default(3), quest: t.string().owner() });

async function startScores() {
  const table = await startTable([scores]);
  return { ...table, stats: () => table.server().components.get(scores) };
}

test("everyone sees the public stats, and only their owner the rest", async () => {
  const { stats, ada, bob, settle } = await startScores();
  const kills = collect(watch(ada.place.component(scores).mine).field("kills"));
  Object.assign(stats().of(ada.player()), { kills: 2, quest: "find-the-gem" });
  await settle();
  expect(plain(ada.place.component(scores).mine)).toEqual({ kills: 2, lives: 3, quest: "find-the-gem" });
  expect(plain(bob.place.component(scores).players.get(ada.id).stats)).toEqual({ kills: 2, lives: 3 });
  expect(readBy(bob.client)).not.toContain("find-the-gem");
  expect(kills).toEqual([2]);
});

test("stats outlast their player's leaving and a crash, and are theirs again on rejoining", async () => {
  const { game, stats, ada, bob, crash } = await startScores();
  stats().of(bob.id).kills = 4;
  await game.until(bob.place.leave());
  await crash();
  const entry = { name: "Bob", hasLeft: true, stats: { kills: 4 } };
  expect(plain(ada.place.component(scores).players.get(bob.id))).toMatchObject(entry);
  const again = await game.until(bob.client.play());
  expect(plain(again.component(scores).players.get(bob.id))).toMatchObject({ ...entry, hasLeft: false });
});

test("only the latest to have left are kept, and never at the cost of one who is back", async () => {
  const { game, stats, ada, bob, join, crash } = await startScores();
  const cy = await join("Cy");
  await game.until(bob.place.leave());
  await game.until(cy.place.leave());
  await game.until(bob.client.play());
  for (let count = 1; count < limits.departedPlayers; count++) stats().of(`gone-${count}`);
  await crash();
  expect(stats().players.has(cy.id)).toBe(true);
  stats().of("one-more");
  expect([ada.id, bob.id, cy.id, "gone-1"].map((id) => stats().players.has(id))).toEqual([
    true,
    true,
    false,
    true,
  ]);
  expect(stats().players.size).toBe(limits.departedPlayers + 2);
});

test("resetAll gives those present the defaults, and forgets the rest", async () => {
  const { game, stats, ada, bob } = await startScores();
  stats().of(ada.id).lives = 0;
  await game.until(bob.place.leave());
  stats().resetAll();
  expect(plain(stats().players)).toEqual({
    [ada.id]: { name: "Ada", hasLeft: false, stats: { kills: 0, lives: 3, quest: "" } },
  });
});

test("added live, it finds the players who are there", async () => {
  const { server, ada, settle } = await startTable([{ component: scores, added: false }]);
  expect(ada.place.component(scores).mine).toBeUndefined();
  server().components.add(scores);
  await settle();
  expect(Array.from(ada.place.component(scores).players.values(), ({ name }) => name)).toEqual([
    "Ada",
    "Bob",
  ]);
});

test("migrate sees each player's stats", async () => {
  const { stats, ada, deploy } = await startScores();
  stats().of(ada.id).kills = 2;
  const next = defineStats(
    { points: t.uint32() },
    { version: 2, migrate: ({ kills }) => ({ points: kills * 100 }) },
  );
  await deploy([next]);
  expect(ada.place.component(next).mine.points).toBe(200);
});

test("mistakes are named", async () => {
  const { stats, ada } = await startScores();
  expect(() => stats().of(undefined)).toThrow("Expected a player or a player's id, got undefined");
  expect(() => stats().of(ada.id).kills--).toThrow("kills must be a whole number from 0 to 65535");
  expect(() => defineStats(["kills"])).toThrow("A struct needs an object of field types");
  expect(() => defineStats({}, { name: "my stats" })).toThrow("A component's name is letters");
});
