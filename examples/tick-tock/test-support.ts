// The whole game, with its fleet and its clients, in memory and on a virtual clock.

import type { Place } from "playhall/client";
import { startGame, type TestClient, type TestGame, type TestOptions } from "playhall/testing";
import { expect, onTestFinished } from "vitest";
import { arena } from "./arena/shared.ts";
import { bearing, centre } from "./common/geometry.ts";
import { lobby } from "./lobby/shared.ts";

export async function start(folder = ".", options?: TestOptions): Promise<TestGame> {
  const game = await startGame(new URL(folder, import.meta.url), options);
  onTestFinished(async () => {
    await game.close();
    expect(game.errors).toEqual([]);
  });
  return game;
}

export async function join(
  game: TestGame,
  name: string,
  prepare?: (to: { placeId: string }) => unknown,
): Promise<TestClient> {
  const client = await game.connect({ name, prepare });
  await client.play();
  return client;
}

export const lobbyOf = (client: TestClient) => (client.place as Place).as(lobby);
export const arenaOf = (client: TestClient) => (client.place as Place).as(arena);
export const visitorOf = (client: TestClient) => lobbyOf(client).state.visitors.get(client.playerId);

export async function walkOntoPad(game: TestGame, client: TestClient): Promise<void> {
  const angle = bearing(visitorOf(client) ?? centre, centre);
  lobbyOf(client).send("steer", { x: Math.cos(angle), y: Math.sin(angle), angle });
  await game.until(() => visitorOf(client)?.status === "waiting", 5);
  await game.advance(0.1);
  lobbyOf(client).send("steer", { x: 0, y: 0, angle });
}

export function reach(game: TestGame, placeId: string, ...clients: TestClient[]): Promise<boolean> {
  return game.until(() => clients.every(({ place }) => place?.placeId === placeId), 120);
}

export interface Duel {
  readonly game: TestGame;
  readonly ada: TestClient;
  readonly grace: TestClient;
}

export async function enterArena(options?: TestOptions): Promise<Duel> {
  const game = await start(".", options);
  const [ada, grace] = [await join(game, "Ada"), await join(game, "Grace")];
  for (const client of [ada, grace]) await walkOntoPad(game, client);
  await reach(game, "arena", ada, grace);
  return { game, ada, grace };
}

export async function startFight(options?: TestOptions): Promise<Duel> {
  const duel = await enterArena(options);
  await duel.game.until(() => arenaOf(duel.ada).phase === "active");
  return duel;
}

/** Ada goes round the hub until she is close, and fires all the way. */
export async function hunt({ game, ada, grace }: Duel, isDone: () => boolean): Promise<void> {
  const place = arenaOf(ada);
  const [me, rival] = [ada, grace].map(({ playerId }) => place.state.fighters.get(playerId));
  while (me && rival && !isDone()) {
    const angle = bearing(me, rival);
    const isClose = Math.abs(me.x - rival.x) < 120;
    const heading = bearing(me, { x: rival.x, y: me.x * rival.x > 0 ? 0 : 300 });
    place.send("steer", { x: isClose ? 0 : Math.cos(heading), y: isClose ? 0 : Math.sin(heading), angle });
    place.send("fire");
    await game.advance(0.1);
  }
}
