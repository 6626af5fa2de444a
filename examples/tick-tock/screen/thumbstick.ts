import { bearing, distance, type Point, polar } from "../common/geometry.ts";
import { element } from "./dom.ts";

const reachPixels = 44;
const deadZone = 0.25;

/** A stick that appears wherever a finger lands. */
export class Thumbstick {
  readonly pointerId: number;
  /** Up to 1 long, and undefined while the finger rests where it landed. */
  tilt: Point | undefined;

  readonly #origin: Point;
  readonly #knob = element("div", "");
  readonly #base = element("div", "thumbstick", this.#knob);

  constructor(root: HTMLElement, { pointerId, x, y }: PointerEvent) {
    this.pointerId = pointerId;
    this.#origin = { x, y };
    this.#base.style.translate = `${x}px ${y}px`;
    root.append(this.#base);
  }

  follow(finger: Point): void {
    const length = Math.min(1, distance(this.#origin, finger) / reachPixels);
    const tilt = polar(bearing(this.#origin, finger), length);
    this.tilt = length < deadZone ? undefined : tilt;
    this.#knob.style.translate = `${tilt.x * reachPixels}px ${tilt.y * reachPixels}px`;
  }

  remove(): void {
    this.#base.remove();
  }
}
