import { describe, expect, test } from "vitest";
import { limits } from "../core/limits.ts";
import { collect, directionsFor, joinBare, plain, startHall } from "../testing/test-support/harness.ts";

describe.each(["fleet", "serve"])("seats under %s", (mode) => {
  test("a joiner's first state holds what the joined handlers assigned", async () => {
    const { game, join } = await startHall({ mode });
    const ada = await join("Ada");
    expect(plain(ada.place.state)).toEqual({ players: { [ada.playerId]: { score: 0, hand: "" } }, count: 0 });
    expect(plain(game.servers()[0].players.list())).toEqual([{ id: ada.playerId, name: "Ada" }]);
    expect(game.now).toBe(0);
  });

  test("a dropped player comes back by themselves, to the same objects and the exact state", async () => {
    const { game, join, history } = await startHall({ mode });
    const ada = await join("Ada");
    const { state } = ada.place;
    const entry = state.players.get(ada.playerId);
    const [drops, returns] = [collect(ada.place.dropped), collect(ada.place.returned)];
    const [server] = game.servers();
    const player = server.players.get(ada.playerId);

    ada.network.goOffline();
    await game.advance(20);
    expect([player.connected, ada.place.status]).toEqual([false, "reconnecting"]);
    server.state.players.get(ada.playerId).score = 9;
    ada.network.goOnline();
    await game.advance(2);

    expect(history).toEqual(["Ada joined lobby", "Ada dropped lobby", "Ada returned lobby"]);
    expect([player.connected, ada.place.status, drops.length, returns.length]).toEqual([
      true,
      "connected",
      1,
      1,
    ]);
    expect(ada.place).toBe(ada.first);
    expect(ada.place.state).toBe(state);
    expect(entry.score).toBe(9);
    await game.advance(60);
    expect(history).toHaveLength(3);
  });

  test("the seat is held for 30 s, and the client then learns that it is lost", async () => {
    const { game, join, history } = await startHall({ mode });
    const ada = await join("Ada");
    const ends = collect(ada.disconnected);

    ada.network.goOffline();
    await game.advance(29.99);
    expect(history.at(-1)).toBe("Ada dropped lobby");
    await game.advance(0.01);
    expect(history.at(-1)).toBe("Ada left lobby (timed-out)");
    ada.network.goOnline();
    await game.advance(2);

    expect(ends).toEqual([{ reason: "lost", message: "Your seat is no longer held" }]);
    expect([ada.place, ada.first.status, history.length]).toEqual([undefined, "ended", 3]);
  });

  test("with a seat timeout of 0, a drop is a leave", async () => {
    const { game, join, history } = await startHall({ mode, lobby: { seatTimeout: 0 } });
    const ada = await join("Ada");
    ada.network.cut();
    await game.advance(0);
    expect(history).toEqual(["Ada joined lobby", "Ada left lobby (timed-out)"]);
    expect(ada.first.status).toBe("ended");
  });

  test("a second sign-in replaces the first, which does not fight back", async () => {
    const { game, join, history } = await startHall({ mode });
    const first = await join("Ada");
    const ends = collect(first.disconnected);
    const second = await join("Ada", { token: first.token });
    await game.advance(60);

    expect(second.playerId).toBe(first.playerId);
    expect(ends).toMatchObject([{ reason: "replaced" }]);
    expect(history).toEqual(["Ada joined lobby", "Ada returned lobby"]);
    expect(second.place.status).toBe("connected");
  });

  test("a client that was offline during a second sign-in does not take the seat back", async () => {
    const { game, join } = await startHall({ mode });
    const first = await join("Ada");
    const ends = collect(first.disconnected);
    first.network.goOffline();
    const second = await join("Ada", { token: first.token });
    first.network.goOnline();
    await game.advance(5);
    expect(ends).toMatchObject([{ reason: "replaced" }]);
    expect(second.place.status).toBe("connected");
  });

  test("after a reload, the close of the socket that the server still believed in touches only itself", async () => {
    const { game, join, history } = await startHall({ mode });
    const { token } = await game.connect({ name: "Ada" });
    const oldPage = await join("Ada", { token });
    oldPage.network.stall();
    const newPage = await join("Ada", { token });

    oldPage.network.goOffline();
    await game.advance(120);

    expect(history).toEqual(["Ada joined lobby", "Ada returned lobby"]);
    expect(await game.until(newPage.place.ask("add", { amount: 1 }))).toEqual({ count: 1 });
  });

  test("a patch that arrives just after the client left is ignored", async () => {
    const { game, join, history } = await startHall({ mode });
    const ada = await join("Ada");
    const [patches, events] = [collect(ada.place.patched), []];
    ada.place.on("said", (data) => events.push(data));
    const [server] = game.servers();
    ada.network.stall();
    server.state.count = 5;
    server.emit("said", "late");
    await game.advance(0.05);
    const packetsBefore = ada.network.received.length;

    const left = ada.first.leave();
    ada.network.resume();
    await left;

    expect(ada.network.received.length).toBeGreaterThan(packetsBefore);
    expect([ada.first.state.count, patches, events, game.errors]).toEqual([0, [], [], []]);
    expect(history.at(-1)).toBe("Ada left lobby (left)");
  });

  test("a kick shows its message, delivers what came before it, and frees the seat", async () => {
    const { game, join, history } = await startHall({ mode });
    const ada = await join("Ada");
    const [ends, events] = [collect(ada.disconnected), []];
    ada.place.on("said", (data) => events.push(data));
    const [server] = game.servers();
    const player = server.players.get(ada.playerId);

    server.emit("said", "last words");
    player.kick("No camping");
    await game.advance(60 - 1);

    expect([ends, events]).toEqual([[{ reason: "kicked", message: "No camping" }], ["last words"]]);
    await ada.play();
    player.kick("A kick through the object of an earlier stay");
    expect(history).toEqual(["Ada joined lobby", "Ada left lobby (kicked)", "Ada joined lobby"]);
  });

  test("a kick from a joined handler fails Play with its message", async () => {
    const setup = (server) => server.players.joined.on((player) => player.kick("Banned"));
    const { join } = await startHall({ mode, lobby: { setup } });
    await expect(join("Mal")).rejects.toMatchObject({ code: "kicked", message: "Banned" });
  });

  test("a handler that kicks its sender still answers", async () => {
    const setup = (server) => server.handle("poke", (player) => player.kick() ?? "bye");
    const { game, join } = await startHall({ mode, lobby: { setup } });
    const ada = await join("Ada");
    expect(await game.until(ada.place.ask("poke"))).toBe("bye");
  });

  test("a client that answers no ping is dropped, and one that does may idle for ever", async () => {
    const { game, join, history } = await startHall({ mode });
    await join("Ada");
    await joinBare(game, "Mute");
    await game.advance(limits.heartbeatSeconds * (limits.missedHeartbeats + 1));
    expect(history.at(-1)).toBe("Mute dropped lobby");
    await game.advance(3600);
    expect(history.filter((line) => line.startsWith("Ada"))).toEqual(["Ada joined lobby"]);
  });

  test("joins that race while join handlers run never pass the limit, and nobody counts twice", async () => {
    const counts = [];
    const setup = (server) =>
      server.players.joined.on(async () => {
        counts.push(server.players.list().length);
        await new Promise((done) => server.after(5, done));
      });
    const { game, join } = await startHall({ mode, maxServers: 1, lobby: { maxPlayers: 4, setup } });
    const dropped = await join("Dropped");
    dropped.network.goOffline();
    const racers = await Promise.all(
      Array.from({ length: 12 }, (_, index) => game.connect({ name: `R${index}` })),
    );
    const twins = await Promise.all(racers.map(({ token }) => game.connect({ token })));

    const outcomes = await game.until(
      Promise.allSettled([...racers, ...twins].map((client) => client.play())),
    );

    const refusals = outcomes.filter(({ status }) => status === "rejected").map(({ reason }) => reason.code);
    expect(counts).toEqual([1, 2, 3, 4]);
    expect(refusals.filter((code) => code.endsWith("-full"))).toHaveLength(18);
    dropped.network.goOnline();
    await game.until(() => dropped.place.status === "connected", 5);
  });
});

test("a promised seat counts against the limit until it lapses", async () => {
  const { game, join, history } = await startHall({ maxServers: 1, lobby: { maxPlayers: 2 } });
  await join("Ada");
  await directionsFor(game, (await game.connect({ name: "No-show" })).token);

  await expect(join("Bo")).rejects.toMatchObject({ code: "fleet-full" });
  await game.advance(limits.arrivalSeconds);
  await join("Bo");

  expect(history).toEqual(["Ada joined lobby", "Bo joined lobby"]);
});
