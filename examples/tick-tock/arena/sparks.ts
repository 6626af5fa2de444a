import { type Point, shift } from "../common/geometry.ts";
import { traceGear } from "../screen/clockwork.ts";
import { type Brush, brass, disc, ink, ring, stroke, turn } from "../screen/paint.ts";
import type { Impact } from "./shared.ts";

const sizes: Record<Impact["kind"], { pieces: number; reach: number; seconds: number }> = {
  wall: { pieces: 4, reach: 24, seconds: 0.25 },
  hit: { pieces: 9, reach: 56, seconds: 0.4 },
  knockout: { pieces: 14, reach: 130, seconds: 0.9 },
};

interface Burst {
  readonly impact: Impact;
  readonly colour: string;
  readonly startedAt: number;
  readonly pieces: readonly { angle: number; reach: number }[];
}

/** What flies off an impact. It lives only on this screen. */
export class Sparks {
  #bursts: Burst[] = [];

  add(impact: Impact, colour: string, seconds: number): void {
    // Here too, because a hidden tab gets events but no frames.
    this.#forgetOld(seconds);
    const { pieces, reach } = sizes[impact.kind];
    this.#bursts.push({
      impact,
      colour,
      startedAt: seconds,
      pieces: Array.from({ length: pieces }, () => ({
        angle: Math.random() * turn,
        reach: reach * (0.4 + Math.random() * 0.6),
      })),
    });
  }

  paint(brush: Brush, seconds: number): void {
    this.#forgetOld(seconds);
    for (const burst of this.#bursts) {
      const { impact, colour, pieces } = burst;
      const age = ageOf(burst, seconds);
      const spread = 1 - (1 - age) ** 3;
      brush.globalAlpha = 1 - age ** 2;
      ring(brush, impact, sizes[impact.kind].reach * 0.7 * spread, 6 * (1 - age), colour);
      pieces.forEach(({ angle, reach }, index) => {
        const at: Point = { x: impact.x, y: impact.y };
        shift(at, angle, reach * spread);
        if (impact.kind === "knockout" && index % 2) paintCog(brush, at, angle + spread * 6);
        else disc(brush, at, 1.5 + 3.5 * (1 - age), index % 3 ? colour : brass.plain);
      });
    }
    brush.globalAlpha = 1;
  }

  #forgetOld(seconds: number): void {
    this.#bursts = this.#bursts.filter((burst) => ageOf(burst, seconds) < 1);
  }
}

/** From 0 to 1. A frame's time may lie just before the event's. */
function ageOf({ impact, startedAt }: Burst, seconds: number): number {
  return Math.max(0, seconds - startedAt) / sizes[impact.kind].seconds;
}

function paintCog(brush: Brush, at: Point, angle: number): void {
  traceGear(brush, at, 11, angle, 4);
  brush.fillStyle = brass.plain;
  brush.fill();
  stroke(brush, 1.5, ink);
  disc(brush, at, 2.5, ink);
}
