// The rules of the fight. They change the match that they are given, and touch nothing else.

import { distance, pushClear, shift, type Wall, wrapAngle } from "../common/geometry.ts";
import { toyRadius, walk } from "../common/toy.ts";
import { corners, fixedWalls, hand, handRadiansPerSecond } from "./layout.ts";
import { type Bolt, type Fighter, fullHealth, fullSpring, type Impact, type Match } from "./shared.ts";

export const boltRadius = 6;
const boltSpeed = 640;
const reloadSeconds = 0.22;
const turnsWoundPerSecond = 1.4;
const downSeconds = 1.2;
const shieldSeconds = 1.5;

/** Fires if the fighter can. Clients may ask as often as they like. */
export function fire(match: Match, fighter: Fighter): void {
  if (fighter.condition === "down") return;
  if (fighter.secondsToReload > 0 || fighter.spring < 1) return;
  fighter.spring -= 1;
  fighter.secondsToReload = reloadSeconds;
  // From the middle of the toy: its muzzle may be inside a wall.
  match.bolts.add({ x: fighter.x, y: fighter.y, angle: fighter.angle, side: fighter.side });
}

/** Puts a fighter in their corner, as good as new. */
export function rewind(fighter: Fighter): void {
  Object.assign(fighter, corners[fighter.side]);
  fighter.health = fullHealth;
  fighter.spring = fullSpring;
  fighter.condition = "fit";
}

export function stepFight(match: Match, dt: number): Impact[] {
  match.handAngle = wrapAngle(match.handAngle + handRadiansPerSecond * dt);
  const walls = [hand(match.handAngle), ...fixedWalls];
  const fighters = [...match.fighters.values()];

  for (const fighter of fighters) recover(fighter, dt);
  const standing = fighters.filter(({ condition }) => condition !== "down");
  walk(standing, walls, dt);
  return [...match.bolts].flatMap((bolt) => fly(match, bolt, walls, dt));
}

function recover(fighter: Fighter, dt: number): void {
  fighter.spring += turnsWoundPerSecond * dt;
  fighter.secondsToReload = Math.max(0, fighter.secondsToReload - dt);
  fighter.secondsToRecover = Math.max(0, fighter.secondsToRecover - dt);
  if (fighter.secondsToRecover > 0) return;
  if (fighter.condition === "down") {
    rewind(fighter);
    fighter.condition = "shielded";
    fighter.secondsToRecover = shieldSeconds;
  } else {
    fighter.condition = "fit";
  }
}

/** A bolt bounces off the first wall that it meets, and breaks on the second. */
function fly(match: Match, bolt: Bolt, walls: readonly Wall[], dt: number): Impact[] {
  const impacts: Impact[] = [];
  const strike = (kind: Impact["kind"]): void =>
    void impacts.push({ kind, x: bolt.x, y: bolt.y, side: bolt.side });
  const rival = [...match.fighters.values()].find(({ side }) => side !== bolt.side);

  // In hops no longer than itself, so that it cannot jump a thin wall.
  const hops = Math.ceil((boltSpeed * dt) / boltRadius);
  for (let hop = 0; hop < hops; hop++) {
    shift(bolt, bolt.angle, (boltSpeed * dt) / hops);
    if (rival && rival.condition !== "down" && distance(bolt, rival) < toyRadius + boltRadius) {
      strike(hurt(match, rival));
      match.bolts.delete(bolt);
      break;
    }
    const normal = pushClear(bolt, boltRadius, walls);
    // A bolt that is already on its way out was only nudged, as by the hand from behind.
    if (normal === undefined || Math.cos(bolt.angle - normal) > 0) continue;
    strike("wall");
    if (bolt.hasBounced) {
      match.bolts.delete(bolt);
      break;
    }
    bolt.hasBounced = true;
    bolt.angle = wrapAngle(2 * normal + Math.PI - bolt.angle);
  }
  return impacts;
}

function hurt(match: Match, victim: Fighter): Impact["kind"] {
  if (victim.condition === "shielded") return "wall";
  victim.health -= 1;
  if (victim.health > 0) return "hit";
  victim.condition = "down";
  victim.secondsToRecover = downSeconds;
  for (const fighter of match.fighters.values()) if (fighter !== victim) fighter.score += 1;
  return "knockout";
}
