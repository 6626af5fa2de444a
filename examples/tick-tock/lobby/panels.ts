import { type Place, watch } from "playhall/client";
import type { Mirrored } from "playhall/shared";
import { element, legend, secondTabLink, setText } from "../screen/dom.ts";
import { verdict } from "../screen/verdict.ts";
import type { lobby, Visitor } from "./shared.ts";

type Me = Mirrored<typeof Visitor>;

/** The words around the board: how the last duel went, and what to do next. */
export function lobbyPanels(
  place: Place<typeof lobby>,
  me: Me,
  playerId: string,
): { head: Node[]; foot: Node[] } {
  const { visitors } = place.state;
  const headcount = element("p", "caption");
  const advice = element("p", "advice");
  const secondTab = secondTabLink();
  advice.role = "status";
  let failure: string | undefined;

  const refresh = (): void => {
    if (me.status === "waiting") failure = undefined;
    const othersWaiting = [...visitors.values()].filter(
      (other) => other !== me && other.status === "waiting",
    );
    setText(headcount, `${visitors.size} in the lobby`);
    setText(advice, failure ?? advise(me, visitors.size, othersWaiting[0]?.name));
    secondTab.hidden = visitors.size > 1;
  };
  watch(visitors).changed.on(refresh);
  watch(visitors).itemField("status").on(refresh);
  place.on("duelFailed", ({ code }) => {
    failure =
      code === "needs-fleet"
        ? "Duels need a fleet. Run this game with “playhall dev” instead of “playhall serve”."
        : "No arena could be opened. Step onto the pad to try again.";
    refresh();
  });
  refresh();

  const head = [element("h1", "", "Tick", element("span", "", "-"), "Tock"), headcount];
  if (me.result) {
    const { headline, detail } = verdict(me.result, playerId);
    head.push(element("p", "card last-duel", element("strong", "", headline), " ", detail));
  }
  return {
    head,
    foot: [
      element("div", "card", advice, secondTab),
      legend("keyboard", { Walk: "WASD or arrows" }),
      legend("touch", { Walk: "Drag anywhere" }),
    ],
  };
}

function advise(me: Me, headcount: number, challenger: string | undefined): string {
  if (me.status === "leaving") return "Off to the arena…";
  if (headcount === 1) return "A duel takes two on the pad. Send a friend this page, or be your own rival:";
  if (me.status === "waiting") return challenger ? "Hold still…" : "Stay on the pad. It needs one more.";
  return challenger ? `${challenger} is waiting on the pad. Join them!` : "Walk onto the pad to duel.";
}
