// What a player is in either place: a wind-up toy that walks where it is steered.

import { type Infer, type Plain, t } from "playhall/shared";
import { bearing, dialRadius, distance, pushClear, shift, type Wall } from "./geometry.ts";

export const toyRadius = 26;
export const toySpeed = 230;

// A little wider than the dial, so that a step over the rim is pushed back rather than clamped.
export const Coordinate = t.fixed(-dialRadius - 20, dialRadius + 20, 0.1);
export const Angle = t.fixed(-Math.PI, Math.PI, 0.002);
const Axis = t.fixed(-1, 1, 0.01);

/** Where a player wants to go, and to look. */
export const Steering = t.struct({ x: Axis, y: Axis, angle: Angle });

export const Toy = t.struct({
  name: t.string(),
  x: Coordinate,
  y: Coordinate,
  angle: Angle,
  /** Its player has dropped, and their seat is being held. */
  away: t.bool(),
  moveX: Axis.private(),
  moveY: Axis.private(),
});
export type Toy = Infer<typeof Toy>;

export function steer(toy: Toy, { x, y, angle }: Plain<typeof Steering>): void {
  // Nobody goes faster by going diagonally.
  const length = Math.max(1, Math.hypot(x, y));
  toy.moveX = x / length;
  toy.moveY = y / length;
  toy.angle = angle;
}

/** Either way the toy stops: the keys that were down belong to a connection that is gone. */
export function setAway(toy: Toy, away: boolean): void {
  toy.away = away;
  toy.moveX = 0;
  toy.moveY = 0;
}

/** Moves toys on by `dt` seconds. They slide along walls, and shove each other. */
export function walk(toys: readonly Toy[], walls: readonly Wall[], dt: number): void {
  for (const toy of toys) {
    toy.x += toy.moveX * toySpeed * dt;
    toy.y += toy.moveY * toySpeed * dt;
    for (const other of toys) if (other !== toy) separate(toy, other);
  }
  for (const toy of toys) pushClear(toy, toyRadius, walls);
}

function separate(a: Toy, b: Toy): void {
  const overlap = 2 * toyRadius - distance(a, b);
  if (overlap <= 0) return;
  const angle = bearing(a, b);
  shift(a, angle, -overlap / 2);
  shift(b, angle, overlap / 2);
}
