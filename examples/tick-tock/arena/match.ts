// The course of a match, from the wait for both fighters to the result.

import type { Result } from "../common/teleport-data.ts";
import { rewind, stepFight } from "./combat.ts";
import { corners } from "./layout.ts";
import { type Impact, knockoutsToWin, type Match, matchSeconds } from "./shared.ts";

export const phaseSeconds: Record<Match["phase"], number> = {
  waiting: 15,
  intro: 1.5,
  countdown: 3,
  fight: matchSeconds,
  over: 3,
  leaving: 0,
};

export function enter(match: Match, phase: Match["phase"]): void {
  match.phase = phase;
  match.secondsLeft = phaseSeconds[phase];
}

/** Sets the match back to its beginning, with whoever is here. */
export function restart(match: Match): void {
  enter(match, "waiting");
  match.result = undefined;
  match.handAngle = -Math.PI / 2;
  for (const fighter of match.fighters.values()) {
    rewind(fighter);
    fighter.score = 0;
  }
}

export function addFighter(match: Match, id: string, name: string): void {
  const side = [...match.fighters.values()].some((other) => other.side === "tick") ? "tock" : "tick";
  match.fighters.set(id, { name, side, ...corners[side] });
}

/** Whoever leaves a match that has begun loses it. */
export function removeFighter(match: Match, id: string): void {
  if (match.phase !== "waiting" && !match.result) finish(match, "forfeit", id);
  match.fighters.delete(id);
}

export function stepMatch(match: Match, dt: number): Impact[] {
  const impacts = match.phase === "fight" ? stepFight(match, dt) : [];
  // With no billing nobody in particular is expected, so the wait has no end.
  if (match.phase !== "waiting" || match.billing.length > 0) match.secondsLeft -= dt;
  advance(match);
  return impacts;
}

function advance(match: Match): void {
  const isTimeUp = match.secondsLeft === 0;
  switch (match.phase) {
    case "waiting":
      if (match.fighters.size === 2) enter(match, "intro");
      else if (isTimeUp) finish(match, "no-show");
      break;
    case "intro":
      if (isTimeUp) enter(match, "countdown");
      break;
    case "countdown":
      if (isTimeUp) enter(match, "fight");
      break;
    case "fight":
      if ([...match.fighters.values()].some(({ score }) => score >= knockoutsToWin))
        finish(match, "knockouts");
      else if (isTimeUp) finish(match, "time");
      break;
  }
}

function finish(match: Match, ending: Result["ending"], leaverId?: string): void {
  const fighters = [...match.fighters];
  const standings = fighters.map(([id, { name, score }]) => {
    const isAhead = fighters.some(([, other]) => score > other.score);
    return { id, name, score, won: ending === "forfeit" ? id !== leaverId : isAhead };
  });
  match.result = { ending, standings };
  match.bolts.clear();
  enter(match, "over");
}
