import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { limits } from "../../core/limits.ts";
import { MemoryGame } from "../../testing/memory-game.ts";
import { collect, notingPlace, start, startHall } from "../../testing/test-support/harness.ts";

const sizes = (game, placeId) => game.servers(placeId).map((server) => server.players.list().length);

describe("Play", () => {
  test("picks the fullest server of the start place with room, or starts one", async () => {
    const { game, join } = await startHall({ lobby: { maxPlayers: 3 } });
    const clients = [];
    for (let count = 0; count < 8; count++) clients.push(await join("Ada"));
    expect(sizes(game, "lobby")).toEqual([3, 3, 2]);
    for (const index of [0, 1, 3, 6]) await clients[index].close();
    expect(sizes(game, "lobby")).toEqual([1, 2, 1]);

    await join("Bo");

    expect(sizes(game, "lobby")).toEqual([1, 3, 1]);
  });

  test("packs a rush of players into as few servers as hold them", async () => {
    const { game } = await startHall({ lobby: { maxPlayers: 8 } });
    const clients = await Promise.all(Array.from({ length: 100 }, () => game.connect()));
    await Promise.all(clients.map((client) => client.play()));
    expect(sizes(game)).toEqual([...Array(12).fill(8), 4]);
  });

  test("names the games when the id is unknown or ambiguous, and keeps the player where they are", async () => {
    const game = await start(["chess", "go"].map((id) => ({ id, places: { board: notingPlace([]) } })));
    const ada = await game.connect();
    await expect(ada.play()).rejects.toThrow("Say which game to play (the games here: chess, go)");
    const place = await ada.play("go");
    await expect(ada.play("ches")).rejects.toMatchObject({ code: "unknown-game" });
    expect(place.status).toBe("connected");
    expect((await ada.games()).map(({ id }) => id)).toEqual(["chess", "go"]);
  });

  test("in another game ends the player's one seat, from this client or another", async () => {
    const history = [];
    const game = await start(["chess", "go"].map((id) => ({ id, places: { [id]: notingPlace(history) } })));
    const ada = await game.connect({ name: "Ada" });
    const elsewhere = await game.connect({ token: ada.token });
    const chess = await ada.play("chess");
    const go = await ada.play("go");
    const ends = collect(go.ended);
    await elsewhere.play("chess");

    expect(chess.status).toBe("ended");
    expect(ends).toMatchObject([{ reason: "replaced" }]);
    expect(history).toEqual([
      "Ada joined chess",
      "Ada left chess (left)",
      "Ada joined go",
      "Ada left go (left)",
      "Ada joined chess",
    ]);
  });

  test("twice at once gives one place, and again after leaving gives a new stay", async () => {
    const { game, history } = await startHall();
    const ada = await game.connect({ name: "Ada" });
    const [first, second] = await Promise.all([ada.play(), ada.play("game")]);
    expect(second).toBe(first);
    void first.leave();
    expect(await game.until(ada.play())).not.toBe(first);
    expect(history).toEqual(["Ada joined lobby", "Ada left lobby (left)", "Ada joined lobby"]);
  });

  test("never picks a server that is closing, even for a player who has a seat there", async () => {
    const setup = (server) => server.onClose(() => new Promise((done) => server.after(10, done)));
    const { game, join } = await startHall({ lobby: { setup } });
    const ada = await join("Ada");
    void game.servers()[0].close();
    await join("Bo");
    await join("Ada", { token: ada.token });
    expect(sizes(game)).toEqual([0, 2]);
  });

  test("places a player elsewhere when the directory has not heard that their server is closing", async () => {
    const setup = (server) => server.onClose(() => new Promise((done) => server.after(10, done)));
    const { game, join } = await startHall({ lobby: { setup } });
    await join("Ada");
    void game.servers()[0].close();
    await game.advance(0);
    await game.db.updateTable("servers").set({ status: "open" }).execute();

    await join("Bo");

    expect(sizes(game)).toEqual([1, 1]);
  });

  test("places a player elsewhere when their server closes while they are on the way", async () => {
    const { game, join, history } = await startHall();
    await join("Ada");
    const [doomed] = game.servers();
    const bo = await join("Bo", { prepare: () => doomed.close() });
    expect(bo.place.status).toBe("connected");
    expect(history).toEqual(["Ada joined lobby", "Ada left lobby (closed)", "Bo joined lobby"]);
  });

  test("outlasts loading that takes longer than a ticket lives", async () => {
    const { game, join } = await startHall();
    const loading = new Promise((done) => game.clock.after(limits.ticketSeconds + 5, done));
    expect((await join("Ada", { prepare: () => loading })).place.status).toBe("connected");
  });
});

const step = fc.record({
  action: fc.constantFrom(
    "play",
    "play",
    "leave",
    "cut",
    "kick",
    "close",
    "teleport",
    "pair",
    "reserve",
    "wait",
  ),
  who: fc.nat(5),
  other: fc.nat(5),
  pause: fc.constantFrom(undefined, 0, 0.05, 1),
});

test("whatever happens at once, no seat is exceeded or shared, and everything settles and empties", async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
    const violations = [];
    const place = (maxPlayers) => ({
      maxPlayers,
      definition: notingPlace([], (server) =>
        server.players.joined.on(({ id }) => {
          if (server.players.list().length > maxPlayers) violations.push("over the limit");
          if (game.servers().filter((each) => each.players.get(id)).length > 1)
            violations.push("in two servers");
        }),
      ),
    });
    const game = await MemoryGame.start({ places: { lobby: place(3), arena: place(2) } }, { maxServers: 5 });
    const clients = await Promise.all(Array.from({ length: 6 }, () => game.connect()));
    const serverOf = ({ playerId }) => game.servers().find((server) => server.players.get(playerId));

    for (const { action, who, other, pause } of steps) {
      const [client, partner] = [clients[who], clients[other]];
      const server = serverOf(client);
      const pair = [client.playerId, partner.playerId];
      const actions = {
        play: () => client.play(),
        leave: () => client.place?.leave(),
        cut: () => client.network.cut(),
        kick: () => server?.players.get(client.playerId).kick(),
        close: () => server?.close(),
        teleport: () => server?.teleport(client.playerId, { server: serverOf(partner)?.id ?? "none" }),
        pair: () => server?.teleport(pair, "arena"),
        reserve: async () => server?.teleport(pair, await server.fleet.reserve("arena")),
        wait: () => {},
      };
      Promise.resolve(actions[action]()).catch((error) => {
        if (error.code === undefined || error.code === "internal") violations.push(error.stack);
      });
      if (pause !== undefined) await game.advance(pause);
    }

    await game.advance(limits.arrivalSeconds + 10);
    const seats = await game.db.selectFrom("seats").selectAll().execute();
    for (const client of clients) {
      const server = serverOf(client);
      expect(client.place?.status).toBe(server && "connected");
      expect(client.place?.placeId).toBe(server?.placeId);
      expect(seats.filter((seat) => seat.player_id === client.playerId).map((seat) => seat.save_id)).toEqual(
        server ? [server.saveId] : [],
      );
    }
    await game.until(Promise.all(clients.map((client) => client.close())));
    await game.advance(60);
    expect(await game.db.selectFrom("servers").selectAll().execute()).toEqual([]);
    expect([violations, game.errors, game.clock.timerCount]).toEqual([[], [], 0]);
    await game.close();
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
