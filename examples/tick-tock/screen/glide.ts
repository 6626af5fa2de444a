import { distance, type Point, wrapAngle } from "../common/geometry.ts";

interface Target extends Readonly<Point> {
  readonly angle: number;
}

export interface Pose extends Target {
  /** How far it has come on this screen. */
  readonly travelled: number;
}

interface Leg {
  readonly from: Pose;
  readonly to: Target;
  readonly startedAt: number;
}

// A longer step is a jump, such as back to one's corner, and must not be shown as a slide.
const longestStep = 120;

/** Fills the frames between patches: each thing glides from where it is drawn to where it was last reported. */
export class Glide {
  readonly #legSeconds: number;
  // State is changed in place, so the thing itself is the key, and its entry goes when it does.
  readonly #legs = new WeakMap<object, Leg>();

  constructor(tickRate: number) {
    // More than a tick, so that a patch that is a little late causes no halt.
    this.#legSeconds = 1.6 / tickRate;
  }

  /** Where to draw `thing` now. Pass `key` if `thing` is a new object on every frame. */
  pose(thing: Target, seconds: number, key: object = thing): Pose {
    const leg = this.#legs.get(key);
    const to = { x: thing.x, y: thing.y, angle: thing.angle };
    const shown =
      leg && distance(leg.to, to) < longestStep ? this.#along(leg, seconds) : { ...to, travelled: 0 };
    if (leg?.to.x !== to.x || leg.to.y !== to.y || leg.to.angle !== to.angle) {
      this.#legs.set(key, { from: shown, to, startedAt: seconds });
    }
    return shown;
  }

  #along({ from, to, startedAt }: Leg, seconds: number): Pose {
    const share = Math.min(1, (seconds - startedAt) / this.#legSeconds);
    return {
      x: from.x + (to.x - from.x) * share,
      y: from.y + (to.y - from.y) * share,
      angle: from.angle + wrapAngle(to.angle - from.angle) * share,
      travelled: from.travelled + distance(from, to) * share,
    };
  }
}
