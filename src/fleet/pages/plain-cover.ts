import { createHash } from "node:crypto";
import type { ClientFile } from "../games/types.ts";

/** A cover for a game that has none: nested arches, in a colour that follows from its id. */
export function plainCover(gameId: string): ClientFile {
  const hue = createHash("sha256").update(gameId).digest().readUInt16BE() % 360;
  const arches = [0, 1, 2, 3, 4].map((step) => {
    const radius = 420 - step * 80;
    const fill = `hsl(${hue + step * 10} 55% ${22 + step * 11}%)`;
    return `<path fill="${fill}" d="M${480 - radius} 600V460a1 1 0 0 1 ${radius * 2} 0V600z"/>`;
  });
  const wall = `<path fill="hsl(${hue} 45% 14%)" d="M0 0h960v600H0z"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 960 600">${wall}${arches.join("")}</svg>`;
  return { contentType: "image/svg+xml", body: Buffer.from(svg) };
}
