import type { Player, Players } from "playhall";
import { setAway, type Toy } from "./toy.ts";

/** Parks a player's toy while their seat is held. */
export function parkDroppedPlayers(players: Players, toys: ReadonlyMap<string, Toy>): void {
  const follow = (player: Player): void => {
    const toy = toys.get(player.id);
    if (toy) setAway(toy, !player.connected);
  };
  // A restored server has its players, none of them back yet, and the keys that they held at the save.
  for (const player of players.list()) follow(player);
  players.dropped.on(follow);
  players.returned.on(follow);
}
