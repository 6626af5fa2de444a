// The rules are functions of the state, so they can be tested with no server at all.

import { trackState } from "playhall/testing";
import { expect, test } from "vitest";
import { fire, stepFight } from "./arena/combat.ts";
import { corners, fixedWalls, hand } from "./arena/layout.ts";
import { addFighter, reset } from "./arena/match.ts";
import { arena, type Fighter, fullHealth, type Impact, type Match } from "./arena/shared.ts";
import { distance, polar, pushClear } from "./common/geometry.ts";
import { steer, toyRadius, toySpeed } from "./common/toy.ts";

const dt = 1 / 30;

function startFight(): { match: Match; tick: Fighter; tock: Fighter } {
  const match = trackState(arena.state).state;
  reset(match);
  for (const id of ["tick", "tock"]) addFighter(match, id, id);
  const [tick, tock] = [...match.fighters.values()] as [Fighter, Fighter];
  return { match, tick, tock };
}

function run(match: Match, seconds: number, eachTick?: () => void): Impact["kind"][] {
  return Array.from({ length: Math.round(seconds / dt) }).flatMap(() => {
    eachTick?.();
    return stepFight(match, dt).map(({ kind }) => kind);
  });
}

test("going diagonally is no faster", () => {
  const { match, tick } = startFight();
  steer(tick, { x: 1, y: 1, angle: 0 });
  run(match, 0.3);
  expect(distance(tick, corners.tick)).toBeCloseTo(toySpeed * 0.3);
});

test("no way of walking ends inside a wall or off the dial", () => {
  const { match, tick, tock } = startFight();
  match.fighters.delete(tock.name);
  for (let leg = 0; leg < 200; leg++) {
    steer(tick, { ...polar(leg * leg, 1), angle: 0 });
    run(match, 1, () => {
      const cleared = { x: tick.x, y: tick.y };
      pushClear(cleared, toyRadius, [hand(match.handAngle), ...fixedWalls]);
      expect(distance(cleared, tick)).toBeLessThan(toyRadius / 4);
    });
  }
});

test("a bolt bounces once, passes through whoever fired it, and breaks on the next wall", () => {
  const { match, tick } = startFight();
  fire(match, tick);
  expect(run(match, 2)).toEqual(["wall", "wall"]);
  expect([match.bolts.size, tick.health]).toEqual([0, fullHealth]);
});

test("a bank shot counts", () => {
  const { match, tick, tock } = startFight();
  Object.assign(tick, { x: -50, y: 177, angle: Math.atan2(54, 50) });
  Object.assign(tock, { x: 50, y: 177 });
  fire(match, tick);
  expect(run(match, 1)).toEqual(["wall", "hit"]);
});

test("firing on every tick empties the spring, and then goes at the pace of its winding", () => {
  const { match, tick } = startFight();
  const fired = new Set<object>();
  run(match, 10, () => {
    fire(match, tick);
    for (const bolt of match.bolts) fired.add(bolt);
  });
  expect(fired.size).toBe(18);
});

test("a fighter who is knocked out returns to their corner, behind a shield", () => {
  const { match, tick, tock } = startFight();
  Object.assign(tick, { x: 220 });
  Object.assign(tock, { x: 340, health: 1 });
  fire(match, tick);
  expect(run(match, 1.5)).toEqual(["knockout"]);
  expect([tick.score, tock.condition, tock.x]).toEqual([1, "shielded", corners.tock.x]);

  fire(match, tick);
  run(match, 2);
  expect([tock.condition, tock.health]).toEqual(["fit", fullHealth]);
});
