import { describe, expect, test } from "vitest";
import { sleep } from "../core/clock.ts";
import { limits } from "../core/limits.ts";
import { collect, readBy, startHall } from "../testing/test-support/harness.ts";

async function lobbyWith(names, options) {
  const hall = await startHall(options);
  const clients = [];
  for (const name of names) clients.push(await hall.join(name));
  const [lobby] = hall.game.servers("lobby");
  const teleport = (...args) => hall.game.until(lobby.teleport(...args));
  return { ...hall, clients, lobby, teleport, players: lobby.players.list() };
}

const namesOn = (server) => server.players.list().map((player) => player.name);

describe("a teleport", () => {
  test("sends players to one server, with data that never passes through their clients", async () => {
    const arrivals = [];
    const setup = (server) => server.players.arrived.on((_, data, from) => arrivals.push([data, from]));
    const { game, lobby, players, clients, history } = await lobbyWith(["Ada", "Bo"], { arena: { setup } });
    const [ada] = clients;
    const [moving, moved, ends] = [collect(ada.moving), collect(ada.moved), collect(ada.first.ended)];
    const data = { loot: ["golden-key", 3, true, null], nested: { "🙂": "" } };

    await lobby.teleport(players, "arena", data);
    expect(lobby.players.list()).toEqual([]);
    await game.advance(0);

    expect(namesOn(game.servers("arena")[0])).toEqual(["Ada", "Bo"]);
    expect(history.filter((line) => line.startsWith("Ada"))).toEqual([
      "Ada joined lobby",
      "Ada left lobby (moved)",
      "Ada joined arena",
      "Ada arrived arena",
    ]);
    expect(arrivals).toEqual(Array(2).fill([data, { place: "lobby" }]));
    expect(arrivals[0][0]).not.toBe(arrivals[1][0]);
    expect([moving, moved, ends]).toMatchObject([[{ placeId: "arena" }], [ada.place], [{ reason: "moved" }]]);
    expect(ada.place.state.players.has(ada.playerId)).toBe(true);
    expect(readBy(ada)).not.toContain("golden-key");
  });

  test("fires arrived once, with or without data, and not for a return or for Play", async () => {
    const { game, teleport, players, clients, history, join } = await lobbyWith(["Ada"]);
    await teleport(players[0], "arena");
    await game.advance(0);
    clients[0].network.cut();
    await game.advance(1);
    await join("Bo");
    expect(history.filter((line) => line.includes("arrived"))).toEqual(["Ada arrived arena"]);
  });

  test("to a place finds a server with room for all, or starts one, and never this one", async () => {
    const { game, teleport, players } = await lobbyWith([..."ABCDEF"], { arena: { maxPlayers: 3 } });
    await teleport(players.slice(0, 2), "arena");
    await teleport(players.slice(2, 4), "arena");
    await teleport([players[4]], "arena");
    await teleport([players[5]], "lobby");
    await game.advance(0);
    expect(game.servers("arena").map(namesOn)).toEqual([[..."ABE"], [..."CD"]]);
    expect(game.servers("lobby").map(namesOn)).toEqual([[], ["F"]]);
  });

  test("to a server's id goes to that one", async () => {
    const { game, teleport, players } = await lobbyWith([..."ABCD"], { arena: { maxPlayers: 2 } });
    await teleport([players[0]], "arena");
    await teleport(players.slice(1, 3), "arena");
    await teleport([players[3]], { server: game.servers("arena")[0].id });
    await game.advance(0);
    expect(game.servers("arena").map(namesOn)).toEqual([[..."AD"], [..."BC"]]);
  });

  test("from a handler still lets that handler answer", async () => {
    const setup = (server) =>
      server.handle("poke", (player) => server.teleport([player], "arena").then(() => "sent"));
    const { game, clients } = await lobbyWith(["Ada"], { lobby: { setup } });
    expect(await game.until(clients[0].place.ask("poke"))).toBe("sent");
  });

  test("from joined or onClose works", async () => {
    const lobby = {
      setup: (server) =>
        void server.players.joined.next().then((player) => server.teleport([player], "arena")),
    };
    const arena = {
      setup: (server) => server.onClose(() => server.teleport(server.players.list(), "lobby")),
    };
    const { game, join } = await startHall({ lobby, arena });
    const ada = await join("Ada");
    const ends = collect(ada.disconnected);
    await game.until(() => ada.place.placeId === "arena", 1);
    await game.until(game.servers("arena")[0].close());
    await game.until(() => ada.place.placeId === "lobby", 1);
    expect([ends, game.errors]).toEqual([[], []]);
  });

  test("takes a dropped player along, who follows when their network is back", async () => {
    const { game, teleport, players, clients, history } = await lobbyWith(["Ada"]);
    const [ada] = clients;
    const moved = collect(ada.moved);
    ada.network.goOffline();
    await game.advance(1);
    await teleport(players, "arena", 1);
    ada.network.goOnline();
    await game.advance(3);
    expect([moved.length, ada.place.placeId, history.at(-1)]).toEqual([1, "arena", "Ada arrived arena"]);
  });

  test("is finished by Play if the page reloads on the way", async () => {
    const { teleport, players, clients, history, join } = await lobbyWith(["Ada"]);
    clients[0].network.goOffline();
    await teleport(players, "arena", 1);
    expect((await join("Ada", { token: clients[0].token })).place.placeId).toBe("arena");
    expect(history.at(-1)).toBe("Ada arrived arena");
  });

  test("moves nobody if one of them leaves while the target starts", async () => {
    const setup = () => sleep(game.clock, 2);
    const { game, lobby, players, clients } = await lobbyWith(["Ada", "Bo"], { arena: { setup } });
    const teleporting = lobby.teleport(players, "arena");
    await game.advance(1);
    await clients[1].close();

    await expect(game.until(teleporting)).rejects.toMatchObject({ code: "player-left" });
    await game.advance(60);
    expect([namesOn(lobby), clients[0].place.status, game.servers("arena")]).toEqual([
      ["Ada"],
      "connected",
      [],
    ]);
  });

  test("never leaves a seat waiting for a player who was kicked, however late in it that came", async () => {
    const outcomes = new Set();
    for (let turns = 0; turns < 600; turns += 20) {
      const { game, lobby, players, clients } = await lobbyWith(["Ada"]);
      const teleporting = lobby
        .teleport(players, await lobby.fleet.reserve("arena"))
        .catch((error) => error.code);
      for (let turn = 0; turn < turns; turn++) await Promise.resolve();
      players[0].kick();
      const outcome = await game.until(teleporting);
      await game.advance(1);
      const hasMoved = clients[0].place !== undefined;
      expect((await game.until(clients[0].play())).placeId).toBe(hasMoved ? "arena" : "lobby");
      outcomes.add(`${outcome} ${hasMoved}`);
    }
    expect(outcomes).toEqual(new Set(["player-left false", "undefined false", "undefined true"]));
  });

  test("of the same player twice at once happens once", async () => {
    const { game, lobby, players } = await lobbyWith(["Ada"]);
    const outcomes = await Promise.allSettled([
      lobby.teleport(players, "arena"),
      lobby.teleport(players, "lobby"),
    ]);
    expect(outcomes).toMatchObject([{ status: "fulfilled" }, { reason: { code: "player-left" } }]);
    expect(game.servers()).toHaveLength(2);
  });

  test("carries exactly 16 KB of JSON", async () => {
    const { teleport, players } = await lobbyWith(["Ada"]);
    const text = "é".repeat((limits.teleportDataBytes - 2) / 2);
    await expect(teleport(players, "arena", `${text}x`)).rejects.toMatchObject({ code: "too-large" });
    await expect(teleport(players, "arena", text)).resolves.toBeUndefined();
  });
});

const badArguments = [
  ["nobody", () => [[], "arena"], "invalid-argument", /at least one player/],
  ["a stranger", () => [["nobody"], "arena"], "player-left", /"nobody" is not on this server/],
  [
    "an unknown place",
    ({ players }) => [players, "moon"],
    "unknown-place",
    /"moon" \(its places: lobby, arena\)/,
  ],
  ["no target", ({ players }) => [players], "invalid-argument", /place id, a reservation or/],
  ["a promise", ({ players }) => [players, Promise.resolve()], "invalid-argument", /await it first/],
  ["this server", ({ players, lobby }) => [players, { server: lobby.id }], "same-server", /same server/],
  ["NaN in data", ({ players }) => [players, "arena", { a: [Number.NaN] }], "invalid-value", /data\.a\[0\]/],
  [
    "a class in data",
    ({ players }) => [players, "arena", { at: new Date() }],
    "invalid-value",
    /instance of Date/,
  ],
  ["too much data", ({ players }) => [players, "arena", "x".repeat(17_000)], "too-large", /16384 bytes/],
];

describe.each(["fleet", "serve"])("under %s a teleport is refused for", (mode) => {
  test.each(badArguments)("%s", async (_, argumentsOf, code, message) => {
    const hall = await lobbyWith(["Ada"], { mode });
    await expect(hall.lobby.teleport(...argumentsOf(hall))).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    expect(namesOn(hall.lobby)).toEqual(["Ada"]);
  });
});

test("a refused teleport leaves everyone where they were, and holds no seat", async () => {
  const hall = await lobbyWith([..."ABCDE"], { maxServers: 3, arena: { maxPlayers: 2 } });
  const { game, lobby, teleport, players, clients } = hall;
  const reservation = await lobby.fleet.reserve("arena");
  await teleport([players[0]], "arena");
  await teleport([players[1]], reservation);
  const [open, reserved] = game.servers("arena");
  const pair = players.slice(2, 4);
  const codeOf = (...args) => teleport(...args).catch((error) => error.code);

  expect(await codeOf(pair, { server: open.id })).toBe("server-full");
  expect(await codeOf(pair, reservation)).toBe("server-full");
  expect(await codeOf(players.slice(2), "arena")).toBe("server-full");
  expect(await codeOf(pair, "arena")).toBe("fleet-full");
  expect(await codeOf([pair[0]], { server: reserved.id })).toBe("server-reserved");
  expect(await codeOf([pair[0]], { code: reserved.id, place: "arena" })).toBe("unknown-reservation");
  expect(await codeOf([pair[0]], { code: reservation.code, place: "lobby" })).toBe("unknown-reservation");
  expect(await codeOf([pair[0]], { server: "0000-0000-0000" })).toBe("server-closed");
  await teleport([players[4]], { server: open.id });
  await game.until(open.close());
  expect(await codeOf([pair[0]], { server: open.id })).toBe("server-closed");

  expect(namesOn(lobby)).toEqual(["C", "D"]);
  expect(clients.slice(2, 4).map((client) => client.first.status)).toEqual(["connected", "connected"]);
});

describe("a reservation", () => {
  test("starts nothing; its first teleport opens the server, later ones join it, and after it closes another opens", async () => {
    const { game, lobby, teleport, players } = await lobbyWith([..."ABCD"]);
    const reservation = await lobby.fleet.reserve("arena");
    expect(reservation).toEqual({ code: expect.any(String), place: "arena" });
    expect(game.servers("arena")).toEqual([]);

    await Promise.all([lobby.teleport([players[0]], reservation), lobby.teleport([players[1]], reservation)]);
    await teleport([players[2]], JSON.parse(JSON.stringify(reservation)));
    await game.advance(0);
    const [first] = game.servers("arena");
    expect([game.servers("arena").length, first.reservedCode, namesOn(first)]).toEqual([
      1,
      reservation.code,
      [..."ABC"],
    ]);
    await expect(first.teleport(first.players.list(), reservation)).rejects.toMatchObject({
      code: "same-server",
    });

    first.onClose(() => new Promise((done) => first.after(10, done)));
    void first.close();
    await teleport([players[3]], reservation);
    await game.advance(10);
    expect(game.servers("arena").map((server) => [server.reservedCode, namesOn(server)])).toEqual([
      [reservation.code, ["D"]],
    ]);
  });

  test("keeps out Play and teleports to its place, but lets its own players back in", async () => {
    const { game, lobby, teleport, players, clients, join } = await lobbyWith(["Ada", "Bo"]);
    await teleport([players[0]], await lobby.fleet.reserve("lobby"));
    await teleport([players[1]], "lobby");
    await game.until(lobby.close());
    await join("Cy");
    await join("Ada", { token: clients[0].token });
    expect(game.servers().map(namesOn)).toEqual([["Ada"], ["Bo", "Cy"]]);
  });
});

test("under serve, teleport and reserve check their arguments and then need a fleet", async () => {
  const { lobby, players } = await lobbyWith(["Ada"], { mode: "serve" });
  await expect(lobby.fleet.reserve("moon")).rejects.toMatchObject({ code: "unknown-place" });
  await expect(lobby.fleet.reserve("arena")).rejects.toMatchObject({ code: "needs-fleet" });
  await expect(lobby.teleport(players, "arena", { ok: true })).rejects.toMatchObject({ code: "needs-fleet" });
  expect(namesOn(lobby)).toEqual(["Ada"]);
});
