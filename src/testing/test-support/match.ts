import { defineContract, definePlace, t } from "../../script-api/server.ts";
import { start } from "./harness.ts";

export const match = defineContract({
  state: t.struct({ log: t.list(t.string()), count: t.uint32(), secret: t.string().private() }),
  messages: { say: t.json(), poke: t.struct({}) },
  events: { said: t.json() },
  phases: ["grace", "active", "results"],
});

/** A game whose start place, "arena", has these options and is durable unless they say otherwise. */
export function arenaGame({ contract = match, settings, ...options } = {}) {
  const definition = definePlace(contract, { durable: { version: 1 }, ...options });
  return { places: { arena: { definition, ...settings }, lobby: definePlace(match) } };
}

/** Starts `arenaGame` with Ada in it. `server()` gives the arena's present copy. */
export async function startMatch(options, testOptions) {
  const game = await start(arenaGame(options), testOptions);
  const join = async (name) => {
    const client = await game.connect({ name });
    await game.until(client.play());
    return client;
  };
  const ada = await join("Ada");
  const server = () => game.servers("arena")[0];
  const isPlaying = () => ada.place.status === "connected" && !ada.place.waiting;
  return {
    game,
    ada,
    join,
    server,
    log: () => [...server().state.log],
    /** Saves, crashes, and waits until the match plays again. */
    async saveAndCrash(restartOptions) {
      await game.until(server().save());
      await game.crash(restartOptions);
      await game.until(isPlaying);
    },
    untilPlaying: () => game.until(isPlaying),
  };
}

/** A step that adds a line to the state's log. */
export const note = (run, server, line) => run.step(() => void server.state.log.push(line));
