import { definePlace } from "playhall";
import { parkDroppedPlayers } from "../common/dropped-players.ts";
import type { Billing } from "../common/teleport-data.ts";
import { steer } from "../common/toy.ts";
import { fire, stepFight } from "./combat.ts";
import { addFighter, finish, hasWinner, isContested, reset } from "./match.ts";
import { arena, graceSeconds, matchSeconds } from "./shared.ts";

const noShowSeconds = 15;
const posterSeconds = 1.5;
const resultSeconds = 3;

export default definePlace(arena, {
  // With this, a match outlasts a crash, a restart and a deploy.
  durable: { version: 1 },

  // This runs on a restore too, so it only listens. Whatever must happen once is a step of a phase.
  setup(server) {
    const match = server.state;

    server.players.joined.on((player) => addFighter(match, player.id, player.name));
    // This never fires under `playhall serve`, where the first two who come are the match.
    server.players.arrived.on((_player, data) => {
      match.billing = (data as Billing).names;
    });
    server.players.left.on((player) => {
      if (isContested(match)) {
        finish(match, "forfeit", player.id);
        server.setPhase("results");
      }
      match.fighters.delete(player.id);
    });
    parkDroppedPlayers(server.players, match.fighters);

    server.handle("steer", (player, steering) => {
      const fighter = match.fighters.get(player.id);
      if (fighter) steer(fighter, steering);
    });
    server.handle("fire", (player) => {
      const fighter = match.fighters.get(player.id);
      if (fighter && server.phase === "active") fire(match, fighter);
    });
  },

  // When a routine returns, the next phase begins. A restore runs it again, and skips what had finished.
  phases: {
    *"warm-up"(run, { state: match, ticked }) {
      yield* run.step("reset", () => reset(match));
      yield* run.waitFor(ticked, { where: () => match.fighters.size > 0 });
      const hasRival = yield* run.waitFor(ticked, {
        where: () => match.fighters.size === 2,
        // With no billing nobody in particular is expected, so the wait has no end.
        timeout: match.billing.length > 0 ? noShowSeconds : undefined,
      });
      if (hasRival) {
        yield* run.delay(posterSeconds);
      } else {
        yield* run.step("call off", () => finish(match, "no-show"));
        run.requestPhase("results");
      }
    },

    *grace(run, server) {
      yield* run.delay(graceSeconds, server.setCountdown);
    },

    *active(run, server) {
      const match = server.state;
      // Outside a step, so that a restored match listens again. It ends with the routine.
      run.scope.on(server.ticked, (dt) => {
        for (const impact of stepFight(match, dt)) server.emit("impact", impact);
      });
      try {
        const { winner: ending } = yield* run.first({
          time: run.delay(matchSeconds, server.setCountdown),
          knockouts: run.waitFor(server.ticked, { where: () => hasWinner(match) }),
        });
        yield* run.step("finish", () => finish(match, ending));
      } finally {
        // A forfeit cancels the routine, and comes here too. A crash or a deploy does not.
        yield* run.step("clear bolts", () => match.bolts.clear());
      }
    },

    *results(run, server) {
      yield* run.delay(resultSeconds);
      try {
        // A crash may repeat an effect, so this one sends only those who are still here.
        yield* run.effect("send back", server.state.result, async (result) => {
          const players = server.players.list();
          if (players.length > 0) await server.teleport(players, "lobby", result);
        });
      } catch {
        // Under `serve` there is no lobby, and a fleet may be full. They play on, and try again after that.
        yield* run.step("announce", () => server.emit("rematch"));
      }
      // After a teleport too: a rival who was given up on may yet walk in.
      run.requestPhase("warm-up");
    },
  },
});
