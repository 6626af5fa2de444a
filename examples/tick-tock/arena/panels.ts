import { type Place, watch } from "playhall/client";
import type { Mirrored } from "playhall/shared";
import { element, setText } from "../screen/dom.ts";
import { everyFrame } from "../screen/every-frame.ts";
import { verdict } from "../screen/verdict.ts";
import { type arena, type Fighter, knockoutsToWin } from "./shared.ts";
import { secondsToFight } from "./time-left.ts";

type Arena = Place<typeof arena>;
type SeenFighter = Mirrored<typeof Fighter>;

/** The time, and a card for each fighter. */
export function scoreboard(place: Arena, me: SeenFighter, signal: AbortSignal): Node[] {
  const { state } = place;
  const timer = element("p", "timer");
  timer.role = "timer";
  everyFrame(signal, () => {
    // The time stays where a fight was cut short.
    if (state.result && state.result.ending !== "time") return;
    const seconds = Math.ceil(secondsToFight(place));
    setText(timer, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    timer.classList.toggle("urgent", seconds <= 10);
  });

  const cards = element("div", "scores");
  const stop = watch(state.fighters).each((fighter) => {
    // The card of someone who has left stays, until another takes their side.
    cards.querySelector(`.${fighter.side}`)?.remove();
    cards.append(scoreCard(fighter, fighter === me, signal));
  });
  signal.addEventListener("abort", stop);
  return [timer, cards];
}

function scoreCard(fighter: SeenFighter, isMine: boolean, signal: AbortSignal): HTMLElement {
  const score = element("b", "");
  const note = element("small", "");
  const refresh = (): void => {
    setText(score, String(fighter.score));
    setText(note, isMine ? "You" : fighter.away ? "Reconnecting…" : "Rival");
  };
  signal.addEventListener("abort", watch(fighter).field("score").on(refresh));
  signal.addEventListener("abort", watch(fighter).field("away").on(refresh));
  refresh();
  return element("p", `card score ${fighter.side}`, note, element("span", "", fighter.name), score);
}

/** The large words over the board: the countdown and the result. */
export function announcer(place: Arena, playerId: string, signal: AbortSignal): HTMLElement {
  const headline = element("strong", "");
  const detail = element("span", "");
  const banner = element("p", "announcer", headline, " ", detail);
  banner.role = "status";
  let isRematch = false;
  const stop = place.on("rematch", () => {
    isRematch = true;
  });
  signal.addEventListener("abort", stop);

  everyFrame(signal, () => {
    const words = announcement(place, playerId, isRematch);
    banner.hidden = !words;
    setText(headline, words?.headline ?? "");
    setText(detail, words?.detail ?? "");
  });
  return banner;
}

function announcement(
  { state, phase, countdown = 0 }: Arena,
  playerId: string,
  isRematch: boolean,
): { headline: string; detail: string } | undefined {
  if (state.result) return verdict(state.result, playerId);
  switch (phase) {
    case "warm-up":
      if (state.fighters.size < 2) return { headline: "Waiting", detail: "A duel takes two." };
      return isRematch ? { headline: "Rematch", detail: "The lobby is out of reach." } : undefined;
    case "grace":
      return {
        headline: String(Math.max(1, Math.ceil(countdown))),
        detail: `First to ${knockoutsToWin} knockouts`,
      };
    default:
      return undefined;
  }
}
