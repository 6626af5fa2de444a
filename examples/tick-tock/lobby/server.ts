import { definePlace, type PlayhallError } from "playhall";
import { parkDroppedPlayers } from "../common/dropped-players.ts";
import type { Billing, Result } from "../common/teleport-data.ts";
import { steer } from "../common/toy.ts";
import { entrance, nextPair, stepLobby } from "./rules.ts";
import { lobby, type Visitor } from "./shared.ts";

export default definePlace(lobby, {
  setup(server) {
    const { visitors } = server.state;
    let entries = 0;

    server.players.joined.on((player) => {
      visitors.set(player.id, { name: player.name, paint: entries % 256, ...entrance(entries++) });
    });

    // Only the arena sends players here, and it sends the result with them.
    server.players.arrived.on((player, data) => {
      const visitor = visitors.get(player.id);
      if (!visitor) return;
      visitor.result = data as Result;
      visitor.crowned = visitor.result.standings.some(({ id, won }) => won && id === player.id);
    });

    server.players.left.on((player) => visitors.delete(player.id));
    parkDroppedPlayers(server.players, visitors);

    server.handle("steer", (player, steering) => {
      const visitor = visitors.get(player.id);
      if (visitor) steer(visitor, steering);
    });

    server.ticked.on((dt) => {
      stepLobby(visitors, dt);
      const pair = nextPair(visitors);
      if (pair) void startDuel(pair);
    });

    async function startDuel(pair: ReadonlyMap<string, Visitor>): Promise<void> {
      // Before the first await, or the next tick would pair them again.
      for (const visitor of pair.values()) visitor.status = "leaving";
      const billing: Billing = { names: [...pair.values()].map(({ name }) => name) };
      try {
        const arena = await server.fleet.reserve("arena");
        await server.teleport(pair.keys(), arena, billing);
      } catch (error) {
        // A teleport moves everyone or no one. Off the pad, they can choose whether to try again.
        server.emit("duelFailed", { code: (error as PlayhallError).code }, { to: pair.keys() });
        for (const visitor of pair.values())
          Object.assign(visitor, entrance(entries++), { status: "strolling" });
      }
    }
  },
});
