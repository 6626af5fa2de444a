import { type LoadingScreen, type Place, watch } from "playhall/client";
import { element, secondTabLink, setText } from "../screen/dom.ts";
import { type arena, knockoutsToWin, sides } from "./shared.ts";

/** Turns the page's loading screen into a poster for the duel, and keeps it up until both fighters are here. */
export function showPoster(place: Place<typeof arena>, loading: LoadingScreen, signal: AbortSignal): void {
  const { state } = place;
  // Someone who reloads in the middle of the fight wants straight back in.
  if (place.phase !== "warm-up") return;

  const names = { tick: element("strong", "tick"), tock: element("strong", "tock") };
  const note = element("p", "");
  const secondTab = secondTabLink();
  const screen = loading.takeOver();
  screen.element.classList.add("poster");
  screen.element.replaceChildren(
    element("h1", "", names.tick, element("em", "", " versus "), names.tock),
    note,
    secondTab,
  );

  const refresh = (): void => {
    const here = [...state.fighters.values()];
    // Two players may have the same name.
    const expected = state.billing.find((name) => name !== here[0]?.name) ?? state.billing[0];
    for (const side of sides)
      setText(names[side], here.find((fighter) => fighter.side === side)?.name ?? expected ?? "?");
    setText(
      note,
      here.length < 2
        ? "Waiting for your rival…"
        : `First to ${knockoutsToWin} knockouts. Shots bounce once.`,
    );
    secondTab.hidden = expected !== undefined || here.length === 2;
  };
  const stops = [watch(state.fighters).changed.on(refresh), place.phaseChanged.on(screen.done)];
  for (const stop of stops) signal.addEventListener("abort", stop);
  refresh();
}
