import { definePlace } from "playhall";
import { parkDroppedPlayers } from "../common/dropped-players.ts";
import type { Billing } from "../common/teleport-data.ts";
import { steer } from "../common/toy.ts";
import { fire } from "./combat.ts";
import { addFighter, enter, removeFighter, restart, stepMatch } from "./match.ts";
import { arena } from "./shared.ts";

export default definePlace(arena, {
  setup(server) {
    const match = server.state;
    restart(match);

    server.players.joined.on((player) => addFighter(match, player.id, player.name));
    // This never fires under `playhall serve`, where the first two who come are the match.
    server.players.arrived.on((_player, data) => {
      match.billing = (data as Billing).names;
    });
    server.players.left.on((player) => removeFighter(match, player.id));
    parkDroppedPlayers(server.players, match.fighters);

    server.handle("steer", (player, steering) => {
      const fighter = match.fighters.get(player.id);
      if (fighter) steer(fighter, steering);
    });
    server.handle("fire", (player) => {
      const fighter = match.fighters.get(player.id);
      if (fighter) fire(match, fighter);
    });

    server.ticked.on((dt) => {
      for (const impact of stepMatch(match, dt)) server.emit("impact", impact);
      if (match.phase === "over" && match.secondsLeft === 0) void sendBack();
    });

    async function sendBack(): Promise<void> {
      enter(match, "leaving");
      const players = server.players.list();
      try {
        if (players.length > 0) await server.teleport(players, "lobby", match.result);
      } catch {
        // Under `serve` there is no lobby, and a fleet may be full. They play on, and try again after that.
        server.emit("rematch");
      }
      // After a teleport too: a rival who was given up on may yet walk in.
      restart(match);
    }
  },
});
