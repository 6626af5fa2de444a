import { expect, test } from "vitest";
import { Glide } from "./screen/glide.ts";

test("steady movement is drawn evenly between patches", () => {
  const glide = new Glide(30);
  const thing = { x: 0, y: 0, angle: 0 };
  const drawn = Array.from({ length: 120 }, (_, frame) => {
    thing.x = Math.floor(frame / 4) * 8;
    return glide.pose(thing, frame / 120).x;
  });
  for (let frame = 60; frame < 120; frame++)
    expect((drawn[frame] ?? 0) - (drawn[frame - 1] ?? 0)).toBeCloseTo(2, 1);
});

test("a turn goes the short way round, and a jump is not drawn as a slide", () => {
  const glide = new Glide(30);
  const thing = { x: 0, y: 0, angle: 3 };
  glide.pose(thing, 0);
  thing.angle = -3;
  glide.pose(thing, 1);
  expect(Math.cos(glide.pose(thing, 1.03).angle)).toBeLessThan(-0.98);

  thing.x = 300;
  expect(glide.pose(thing, 2).x).toBe(300);
});
