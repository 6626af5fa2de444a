import { defineContract, type Infer, type Plain, t } from "playhall/shared";
import type { Result } from "../common/teleport-data.ts";
import { Angle, Coordinate, Steering, Toy } from "../common/toy.ts";

export const graceSeconds = 3;
export const matchSeconds = 60;
export const knockoutsToWin = 3;
export const fullHealth = 3;
export const fullSpring = 5;

export const sides = ["tick", "tock"] as const;
export type Side = (typeof sides)[number];

export const Fighter = Toy.extend({
  side: t.enum(sides),
  score: t.uint8(),
  health: t.uint8().default(fullHealth),
  condition: t.enum(["fit", "down", "shielded"]),
  /** Each shot unwinds one turn. A rival can only guess how many are left. */
  spring: t.fixed(0, fullSpring, 0.05).default(fullSpring).owner(),
  secondsToRecover: t.float32().private(),
  secondsToReload: t.float32().private(),
});
export type Fighter = Infer<typeof Fighter>;

const Bolt = t.struct({
  x: Coordinate,
  y: Coordinate,
  angle: Angle,
  side: t.enum(sides),
  hasBounced: t.bool().private(),
});
export type Bolt = Infer<typeof Bolt>;

const Match = t.struct({
  /** The names of those whom the lobby sent, here yet or not. */
  billing: t.list(t.string()),
  fighters: t.map(Fighter, { owner: "key" }),
  bolts: t.set(Bolt),
  handAngle: Angle,
  result: t.optional(t.json<Result>()),
});
export type Match = Infer<typeof Match>;

const Impact = t.struct({
  kind: t.enum(["wall", "hit", "knockout"]),
  x: Coordinate,
  y: Coordinate,
  /** Whose bolt it was. */
  side: t.enum(sides),
});
export type Impact = Plain<typeof Impact>;

export const arena = defineContract({
  state: Match,
  phases: ["warm-up", "grace", "active", "results"],
  messages: { steer: Steering, fire: t.struct({}) },
  events: { impact: Impact, rematch: t.struct({}) },
});
