// What the two places tell each other. Clients cannot alter teleport data, so it needs no checking.

/** From the lobby to the arena. */
export type Billing = { names: string[] };

/** From the arena to the lobby. */
export type Result = {
  ending: "knockouts" | "time" | "forfeit" | "no-show";
  standings: { id: string; name: string; score: number; won: boolean }[];
};
