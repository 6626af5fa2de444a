import { defineContract, definePlace } from "../../script-api/server.ts";
import { start } from "../../testing/test-support/harness.ts";

const contract = defineContract({});

/** A game of one durable place with these components. */
export function gameWith(components, options = {}) {
  return { places: { table: definePlace(contract, { durable: { version: 1 }, components, ...options }) } };
}

/** Starts such a game, with Ada and Bob on its server. */
export async function startTable(components, options = {}) {
  const game = await start(gameWith(components, options));
  const server = () => game.servers()[0];

  async function join(name) {
    const client = await game.connect({ name });
    const place = await game.until(client.play());
    return { client, place, id: client.playerId, player: () => server().players.get(client.playerId) };
  }

  /** Long enough for everything to be sent, and for a checkpoint. */
  const settle = () => game.advance(1.5);

  /** Runs `disrupt`, and waits for everyone to be back. */
  async function survive(disrupt) {
    await disrupt();
    await game.until(() =>
      server()
        ?.players.list()
        .every(({ connected }) => connected),
    );
    await settle();
  }

  return {
    game,
    server,
    join,
    settle,
    ada: await join("Ada"),
    bob: await join("Bob"),
    async crash() {
      await settle();
      await survive(() => game.crash());
    },
    deploy: (next, nextOptions) => survive(() => game.deploy(gameWith(next, nextOptions))),
    /** Keeps a player's connection broken while `work` runs. */
    async whileDropped({ client, place }, work) {
      client.network.goOffline();
      await settle();
      await work();
      await settle();
      client.network.goOnline();
      await game.until(place.returned.next());
      await settle();
    },
    /** The code and message with which a promise rejects. */
    refusal: (promise) =>
      game.until(
        promise.then(
          () => "accepted",
          ({ code, message }) => `${code}: ${message}`,
        ),
      ),
  };
}

/** Every argument of every firing. */
export function firings(signal) {
  const all = [];
  signal.on((...args) => all.push(args));
  return all;
}
