// Colours, and the few shapes that everything else is made of.

import type { Point } from "../common/geometry.ts";

export type Brush = CanvasRenderingContext2D;
type Style = string | CanvasGradient;

export const turn: number = 2 * Math.PI;
export const ink = "#1d1a2b";
export const ivory = "#f7eed8";
export const brass = { light: "#ffe3a0", plain: "#dca94c", dark: "#8a5a22" } as const;
export const shadow = "#140c1e45";
export const serif = 'Georgia, "Times New Roman", serif';

export function disc(brush: Brush, { x, y }: Point, radius: number, style: Style): void {
  brush.beginPath();
  brush.arc(x, y, radius, 0, turn);
  brush.fillStyle = style;
  brush.fill();
}

/** A circle's outline, or the part of it between two angles. */
export function ring(
  brush: Brush,
  at: Point,
  radius: number,
  width: number,
  style: Style,
  from = 0,
  to = turn,
): void {
  brush.beginPath();
  brush.arc(at.x, at.y, radius, from, to);
  stroke(brush, width, style);
}

export function line(brush: Brush, from: Point, to: Point, width: number, style: Style): void {
  brush.beginPath();
  brush.moveTo(from.x, from.y);
  brush.lineTo(to.x, to.y);
  stroke(brush, width, style);
}

export function stroke(brush: Brush, width: number, style: Style): void {
  brush.lineWidth = width;
  brush.lineCap = "round";
  brush.lineJoin = "round";
  brush.strokeStyle = style;
  brush.stroke();
}

export function text(brush: Brush, words: string, { x, y }: Point, font: string, style: Style): void {
  brush.font = font;
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  brush.fillStyle = style;
  brush.fillText(words, x, y);
}

/** Runs `draw` with the origin at `at` and the x axis along `angle`. Nothing that it sets lasts. */
export function placed(brush: Brush, at: Point, angle: number, draw: () => void): void {
  brush.save();
  brush.translate(at.x, at.y);
  brush.rotate(angle);
  draw();
  brush.restore();
}

/** Brass that is lit from the top left, for something of this radius around `at`. */
export function polish(brush: Brush, at: Point, radius: number): CanvasGradient {
  const gradient = brush.createLinearGradient(at.x - radius, at.y - radius, at.x + radius, at.y + radius);
  gradient.addColorStop(0.1, brass.light);
  gradient.addColorStop(0.5, brass.plain);
  gradient.addColorStop(1, brass.dark);
  return gradient;
}

/** Where the shadow of something at `point` falls. */
export function below({ x, y }: Point): Point {
  return { x: x + 3, y: y + 6 };
}
