import { type Place, watch } from "playhall/client";
import type { Mirrored } from "playhall/shared";
import { element, setText } from "../screen/dom.ts";
import { verdict } from "../screen/verdict.ts";
import { type arena, type Fighter, knockoutsToWin, matchSeconds } from "./shared.ts";

type Arena = Place<typeof arena>;
type SeenFighter = Mirrored<typeof Fighter>;

/** The time, and a card for each fighter. */
export function scoreboard({ state }: Arena, me: SeenFighter): Node[] {
  const timer = element("p", "timer");
  timer.role = "timer";
  const showTime = (): void => {
    // Once there is a result, the time stays where the fight ended.
    if (state.result) return;
    const seconds = state.phase === "fight" ? Math.ceil(state.secondsLeft) : matchSeconds;
    setText(timer, `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`);
    timer.classList.toggle("urgent", seconds <= 10);
  };
  watch(state).changed.on(showTime);
  showTime();

  const cards = element("div", "scores");
  watch(state.fighters).each((fighter) => {
    // The card of someone who has left stays, until another takes their side.
    cards.querySelector(`.${fighter.side}`)?.remove();
    cards.append(scoreCard(fighter, fighter === me));
  });
  return [timer, cards];
}

function scoreCard(fighter: SeenFighter, isMine: boolean): HTMLElement {
  const score = element("b", "");
  const note = element("small", "");
  const refresh = (): void => {
    setText(score, String(fighter.score));
    setText(note, isMine ? "You" : fighter.away ? "Reconnecting…" : "Rival");
  };
  watch(fighter).field("score").on(refresh);
  watch(fighter).field("away").on(refresh);
  refresh();
  return element("p", `card score ${fighter.side}`, note, element("span", "", fighter.name), score);
}

/** The large words over the board: the countdown and the result. */
export function announcer(place: Arena, playerId: string): HTMLElement {
  const headline = element("strong", "");
  const detail = element("span", "");
  const banner = element("p", "announcer", headline, " ", detail);
  banner.role = "status";
  let isRematch = false;

  const refresh = (): void => {
    const words = announcement(place, playerId, isRematch);
    banner.hidden = !words;
    setText(headline, words?.headline ?? "");
    setText(detail, words?.detail ?? "");
  };
  watch(place.state).changed.on(refresh);
  place.on("rematch", () => {
    isRematch = true;
    refresh();
  });
  refresh();
  return banner;
}

function announcement(
  { state }: Arena,
  playerId: string,
  isRematch: boolean,
): { headline: string; detail: string } | undefined {
  if (state.result) return verdict(state.result, playerId);
  switch (state.phase) {
    case "waiting":
      return { headline: "Waiting", detail: "A duel takes two." };
    case "intro":
      return isRematch ? { headline: "Rematch", detail: "The lobby is out of reach." } : undefined;
    case "countdown":
      return {
        headline: String(Math.max(1, Math.ceil(state.secondsLeft))),
        detail: `First to ${knockoutsToWin} knockouts`,
      };
    default:
      return undefined;
  }
}
