import type { Place } from "playhall/client";
import type { Plain } from "playhall/shared";
import type { Steering } from "../common/toy.ts";
import type { Controls } from "./controls.ts";

export interface Input {
  /** The angle that the toy should face. */
  facing(): number;
  steer(steering: Plain<typeof Steering>): void;
  fire?(): void;
}

/** Reads the controls on every press and once a tick, and sends steering only when it has changed. */
export function sendInput(
  place: Pick<Place, "status" | "tickRate" | "returned">,
  controls: Controls,
  signal: AbortSignal,
  input: Input,
): void {
  let lastSent = "";
  const sample = (): void => {
    // Messages would be kept for the return, and by then they are stale.
    if (place.status !== "connected") return;
    const steering = { ...controls.move, angle: input.facing() };
    const summary = Object.values(steering)
      .map((value) => value.toFixed(2))
      .join();
    if (summary !== lastSent) input.steer(steering);
    lastSent = summary;
    if (controls.isFiring) input.fire?.();
  };

  controls.onChange = sample;
  // The server stopped the toy when the connection broke.
  const stop = place.returned.on(() => {
    lastSent = "";
  });
  const timer = setInterval(sample, 1000 / place.tickRate);
  signal.addEventListener("abort", () => {
    stop();
    clearInterval(timer);
  });
}
