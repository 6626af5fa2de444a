// Who is in a match, and who has won it. Its course in time is in `server.ts`.

import type { Result } from "../common/teleport-data.ts";
import { rewind } from "./combat.ts";
import { corners } from "./layout.ts";
import { knockoutsToWin, type Match } from "./shared.ts";

/** Sets the match back to its beginning, with whoever is here. */
export function reset(match: Match): void {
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

/** Both fighters are here and nothing is decided, so whoever leaves loses. */
export function isContested(match: Match): boolean {
  return match.fighters.size === 2 && !match.result;
}

export function hasWinner(match: Match): boolean {
  return [...match.fighters.values()].some(({ score }) => score >= knockoutsToWin);
}

export function finish(match: Match, ending: Result["ending"], leaverId?: string): void {
  const fighters = [...match.fighters];
  const standings = fighters.map(([id, { name, score }]) => {
    const isAhead = fighters.some(([, other]) => score > other.score);
    return { id, name, score, won: ending === "forfeit" ? id !== leaverId : isAhead };
  });
  match.result = { ending, standings };
}
