import type { Result } from "../common/teleport-data.ts";

/** A result in words, as the player with this id should read it. */
export function verdict(
  { ending, standings }: Result,
  playerId: string,
): { headline: string; detail: string } {
  const mine = standings.find(({ id }) => id === playerId);
  const rival = standings.find(({ id }) => id !== playerId);
  if (!mine) return { headline: "No contest", detail: "The duel was over before you arrived." };
  if (!rival) return { headline: "No contest", detail: "Your rival never arrived." };
  if (ending === "forfeit") return { headline: "You win!", detail: `${rival.name} left the duel.` };
  return {
    headline: mine.won ? "You win!" : rival.won ? "You lose" : "A draw",
    detail: `${mine.score}–${rival.score} against ${rival.name}${ending === "time" ? ", on time" : ""}.`,
  };
}
