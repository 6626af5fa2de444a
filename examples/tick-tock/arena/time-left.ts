import type { Place } from "playhall/client";
import { type arena, matchSeconds } from "./shared.ts";

/** What the match's clock shows. The countdown of the grace before the fight is another. */
export function secondsToFight({ phase, countdown = 0 }: Place<typeof arena>): number {
  if (phase === "results") return 0;
  return phase === "active" ? countdown : matchSeconds;
}
