import { PlayhallError } from "../core/errors.ts";
import { describeValue } from "../core/storable.ts";
import type { Player, PlayerSelection } from "./api.ts";

/** @throws `invalid-argument` */
export function playerId(player: Player | string): string {
  const id = typeof player === "string" ? player : player?.id;
  if (typeof id === "string") return id;
  throw new PlayhallError(
    "invalid-argument",
    `Expected a player or a player's id, got ${describeValue(player)}`,
  );
}

/** @throws `invalid-argument` */
export function playerIds(selection: PlayerSelection): Set<string> {
  const isList = typeof selection === "object" && selection !== null && Symbol.iterator in selection;
  return new Set(isList ? Array.from(selection, playerId) : [playerId(selection)]);
}
