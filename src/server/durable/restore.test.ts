import { describe, expect, test } from "vitest";
import { sleep } from "../../core/clock.ts";
import { limits } from "../../core/limits.ts";
import { defineComponent, defineContract, t } from "../../script-api/server.ts";
import { collect, plain, start } from "../../testing/test-support/harness.ts";
import { arenaGame, match, note, startMatch } from "../../testing/test-support/match.ts";

const fiveMinutes = {
  *grace(run, server) {
    yield* run.delay(300, server.setCountdown);
  },
};

const noting = (history) => (server) => {
  for (const signal of ["joined", "arrived", "dropped", "returned", "left"]) {
    server.players[signal].on(({ name }) => history.push(`${name} ${signal}`));
  }
};

describe.each(["fleet", "serve"])("under %s", (mode) => {
  test("killed two minutes into five, three remain, with the same players on the same teams", async () => {
    const history = [];
    const { game, ada, join, server, untilPlaying } = await startMatch(
      { phases: fiveMinutes, setup: noting(history) },
      { mode },
    );
    const bo = await join("Bo");
    const before = server();
    const [place, ends] = [ada.place, collect(ada.disconnected)];
    const [first, second] = before.players.list();
    Object.assign(first, { team: "red", isAdmin: true }).tags.add("captain");
    Object.assign(second, { team: 2, isSpectator: true });
    before.state.secret = "level 7";
    before.setTags(["ranked"]);
    await game.advance(120);

    await game.crash({ downtime: 200 });
    await untilPlaying();

    const after = server();
    expect([before.restored, after.restored, after.saveId, after.id === before.id]).toEqual([
      false,
      true,
      before.saveId,
      false,
    ]);
    expect(after.countdown).toBeGreaterThanOrEqual(179.9);
    expect(after.countdown).toBeLessThanOrEqual(181);
    expect([after.phase, after.state.secret, after.tags]).toEqual(["grace", "level 7", ["ranked"]]);
    expect(
      after.players
        .list()
        .map(({ id, team, isAdmin, isSpectator, tags }) => [id, team, isAdmin, isSpectator, [...tags]]),
    ).toEqual([
      [ada.playerId, "red", true, false, ["captain"]],
      [bo.playerId, 2, false, true, []],
    ]);
    expect(history.toSorted()).toEqual(["Ada joined", "Ada returned", "Bo joined", "Bo returned"]);
    expect([ada.place === place, ends, Math.abs(place.countdown - after.countdown) < 0.06]).toEqual([
      true,
      [],
      true,
    ]);
    await game.advance(181);
    expect([place.phase, game.errors]).toEqual(["active", []]);
  });

  test("a crash loses at most the last second, and a restart nothing", async () => {
    const setup = (server) => server.ticked.on(() => server.state.count++);
    const { game, server, untilPlaying } = await startMatch({ setup }, { mode });
    for (let ticks = 21; ticks <= 41; ticks++) {
      await game.advance(ticks * 0.05);
      const { count } = server().state;
      await game.crash();
      expect(count - server().state.count).toBeLessThan(20);
      await untilPlaying();
    }
    await game.advance(0.35);
    const { count } = server().state;
    await game.restart({ downtime: 30 });
    expect(server().state.count).toBe(count);
  });

  test("the clock stands still until a player is back, and then for at most 5 s more", async () => {
    const history = [];
    const { game, ada, join, server } = await startMatch(
      { phases: fiveMinutes, setup: noting(history) },
      { mode },
    );
    const bo = await join("Bo");
    await game.advance(10);
    for (const client of [ada, bo]) client.network.goOffline();
    await game.crash();
    const { uptime } = server();
    history.length = 0;
    await game.advance(500);
    expect([server().uptime, server().players.list().length]).toEqual([uptime, 2]);

    ada.network.goOnline();
    await game.until(ada.place.returned.next());
    await game.advance(limits.stragglerSeconds - 0.01);
    expect([server().uptime, ada.place.waiting]).toEqual([uptime, true]);
    await game.advance(1.01);
    expect([Math.round(server().uptime - uptime), ada.place.waiting]).toEqual([1, false]);
    await game.advance(29);
    expect(history).toEqual(["Ada returned", "Bo dropped", "Bo left"]);
  });

  test("Play with a seat still held goes back to it", async () => {
    const history = [];
    const { game, ada } = await startMatch({ setup: noting(history) }, { mode });
    await game.advance(2);
    ada.network.goOffline();
    await game.crash();
    await game.until((await game.connect({ token: ada.token })).play());
    expect([history, game.servers().length]).toEqual([["Ada joined", "Ada returned"], 1]);
  });

  test("a player who joined after the last checkpoint joins again by themselves", async () => {
    const history = [];
    const { game, join } = await startMatch({ setup: noting(history) }, { mode });
    await game.advance(2);
    const bo = await join("Bo");
    await game.crash();
    await game.advance(3);
    expect([history.filter((line) => line.startsWith("Bo")), bo.place.status]).toEqual([
      ["Bo joined", "Bo joined"],
      "connected",
    ]);
  });

  test("a place that is not durable is closed, its players are told, and nothing is saved", async () => {
    const { game, ada, server } = await startMatch({ durable: undefined }, { mode });
    const ends = collect(ada.disconnected);
    await expect(server().save()).rejects.toMatchObject({ code: "not-durable" });
    await game.crash();
    await game.advance(3);
    await game.until(ada.play());
    await game.restart();
    expect([ends.map(({ reason }) => reason), await game.saves()]).toEqual([["lost", "stopped"], []]);
  });
});

test("if nobody returns in ten minutes of the fleet running, it closes and its save is deleted", async () => {
  const closings = [];
  const { game, ada } = await startMatch({
    setup: (server) => server.onClose((closing) => closings.push(closing)),
  });
  await game.advance(2);
  ada.network.goOffline();
  await game.restart({ downtime: 3600 });
  await game.advance(599);
  expect(await game.saves()).toHaveLength(1);
  await game.advance(1);
  expect(await game.saves()).toEqual([]);
  expect(closings).toEqual([
    { reason: "fleet-stopping", willResume: true },
    { reason: "abandoned", willResume: false },
  ]);
});

test("the pause, the uptime, a start by hand and the random sequence are saved", async () => {
  const draws = (server) => [
    server.random.next(),
    server.random.int(1, 6),
    server.random.shuffle("abcdef"),
    server.random.pick("xyz"),
  ];
  const { game, ada, server, untilPlaying } = await startMatch({
    autoStart: false,
    setup: (server) => server.random.next(),
  });
  await game.advance(7);
  server().pause();
  await game.until(server().save());
  const expected = draws(server());
  await game.crash();
  await untilPlaying();
  await game.advance(5);
  expect([server().status, server().uptime, ada.place.paused, draws(server())]).toEqual([
    "ready",
    7,
    true,
    expected,
  ]);
});

describe("teleports and a crash", () => {
  async function justTeleported() {
    const history = [];
    const running = await startMatch({ setup: noting(history) });
    const bo = await running.join("Bo");
    await running.game.advance(2);
    const reservation = await running.server().fleet.reserve("arena");
    await running.server().teleport(bo.playerId, reservation);
    await running.game.advance(2);
    history.length = 0;
    return { ...running, bo, history, reservation, formerId: running.server().id };
  }
  const arenas = (game) =>
    game.servers("arena").toSorted((a, b) => Boolean(a.reservedCode) - Boolean(b.reservedCode));

  test("a crash just after a teleport does not bring the player back, and their data still arrives", async () => {
    const { game, ada, server, reservation, history } = await justTeleported();
    await server().teleport(ada.playerId, reservation, "luggage");
    await game.crash();
    const [origin, target] = arenas(game);
    const arrival = new Promise((done) => target.players.arrived.on((_, data) => done(data)));

    expect(await game.until(arrival)).toBe("luggage");
    await game.advance(10);
    expect([origin.players.list(), target.players.list().length, ada.place.status]).toEqual([
      [],
      2,
      "connected",
    ]);
    expect(history).not.toContain("Ada returned");
    // Once before the crash, and once in the restored copy, whose checkpoint still had her.
    expect(history.filter((line) => line === "Ada left")).toHaveLength(2);
  });

  test("a reserved code and a former id still lead to their servers", async () => {
    const { game, ada, bo, reservation, formerId } = await justTeleported();
    await game.crash();
    await game.restart();
    await game.advance(3);
    const [origin, target] = arenas(game);
    await expect(origin.teleport(ada.playerId, { server: formerId })).rejects.toMatchObject({
      code: "same-server",
    });
    await origin.teleport(ada.playerId, reservation);
    await target.teleport(bo.playerId, { server: formerId });
    await game.advance(1);
    expect(arenas(game).map((server) => server.players.list().map(({ name }) => name))).toEqual([
      ["Bo"],
      ["Ada"],
    ]);
    expect(target.reservedCode).toBe(reservation.code);
  });
});

test("a restore runs components, migrate, state, deserialize, setup and replay, and only then anything else", async () => {
  const order = [];
  const placeOf = (version, clock) => ({
    components: [
      defineComponent(defineContract({}), { name: "early", setup: () => order.push("component") }),
    ],
    durable: {
      version,
      migrate: (saved, from) => order.push(`migrate ${from}`) && { ...saved, count: saved.count * 2 },
      serialize: () => ({ extra: true }),
      deserialize: (saved, from, server) =>
        order.push(`deserialize ${saved.extra} ${from} ${server.state.count}`),
    },
    phases: {
      *grace(run) {
        order.push("replay");
        yield* run.untilCancelled();
      },
    },
    async setup(server) {
      server.after(0, () => order.push("timer"));
      server.handle("poke", () => order.push("message"));
      server.players.returned.on(() => order.push("returned"));
      if (clock) await sleep(clock, 10);
      order.push("setup");
    },
  });
  const { game, ada, server } = await startMatch(placeOf(1));
  server().state.count = 4;
  await game.advance(2);
  ada.place.dropped.on(() => ada.place.send("poke"));
  order.length = 0;

  await game.crash({ source: arenaGame(placeOf(2, game.clock)) });
  await game.advance(3);

  expect(order).toEqual([
    "component",
    "migrate 1",
    "deserialize true 1 8",
    "setup",
    "replay",
    "returned",
    "message",
    "timer",
  ]);
});

test("added fields take their defaults, removed ones go, a phase can be renamed, and players get the new schema", async () => {
  const { game, ada, server, saveAndCrash } = await startMatch({ phases: fiveMinutes });
  const updates = collect(ada.place.updated);
  server().state.count = 4;
  await game.advance(100);
  const contract = defineContract({
    state: t.struct({ lives: t.uint8().default(3), count: t.uint32() }),
    phases: ["truce"],
  });
  const migrate = (_saved, _from, progress) => void Object.assign(progress, { phase: "truce" });
  const durable = { version: 2, migrate, outdatedRoutines: { grace: "restart" } };

  await saveAndCrash({
    source: arenaGame({
      contract,
      durable,
      phases: { truce: fiveMinutes.grace },
      settings: { tickRate: 50 },
    }),
  });

  expect([plain(ada.place.state), ada.place.phase, ada.place.tickRate]).toEqual([
    { lives: 3, count: 4 },
    "truce",
    50,
  ]);
  expect([updates, Math.round(server().uptime)]).toEqual([[{ hasNewState: true, hasNewScript: false }], 100]);
});

describe("a save that cannot load is quarantined with the reason, and everything else starts", () => {
  const branching = {
    *grace(run, server) {
      if (server.state.count === 0) yield* note(run, server, "first");
      yield* run.untilCancelled();
    },
  };
  const sound = { durable: { version: 2 }, phases: branching };
  const fail = () => {
    throw new Error("no luck");
  };
  const sourceOf = (arena) => [arena, { ...arenaGame(), id: "other" }];

  test.each([
    [
      "its place is gone",
      { places: { lobby: arenaGame().places.lobby } },
      /place "arena" of the game "game" is gone/,
    ],
    ["it is newer", arenaGame({ ...sound, durable: { version: 1 } }), /version 2, which is newer than 1/],
    ["its place is no longer durable", arenaGame({ ...sound, durable: undefined }), /no longer durable/],
    [
      "migrate fails",
      arenaGame({ ...sound, durable: { version: 3, migrate: fail } }),
      /migrate failed: no luck/,
    ],
    ["setup fails", arenaGame({ ...sound, setup: fail }), /setup failed: no luck/],
    [
      "a field's type changed",
      arenaGame({ ...sound, contract: { ...match, state: t.struct({ count: t.string() }) } }),
      /count/,
    ],
    [
      "its phase is gone",
      arenaGame({ durable: { version: 2 }, contract: { ...match, phases: ["truce"] } }),
      /no phase "grace"/,
    ],
    [
      "its replay diverges",
      arenaGame(sound),
      /operation 1 was run.step, and is now run.untilCancelled.*inside run.step/,
    ],
  ])("%s", async (_, arena, reason) => {
    const game = await start(sourceOf(arenaGame(sound)));
    const [ada, bo] = [await game.connect(), await game.connect()];
    await Promise.all([ada.play("game"), bo.play("other")]);
    const ends = collect(ada.disconnected);
    game.servers().find(({ gameId }) => gameId === "game").state.count = 1;
    await game.advance(2);

    await game.crash({ source: sourceOf(arena) });
    await game.advance(5);
    await game.restart();

    expect((await game.saves()).toSorted((a, b) => a.gameId.localeCompare(b.gameId))).toMatchObject([
      { gameId: "game", status: "quarantined", reason: expect.stringMatching(reason) },
      { gameId: "other", status: "active" },
    ]);
    await game.until(() => bo.place.status === "connected");
    expect(ends).toMatchObject([{ reason: "lost" }]);
  });

  test("it is damaged beyond the previous checkpoint", async () => {
    const { game, ada, server } = await startMatch();
    const damageLatest = async () => {
      const [{ slot, body }] = await game.db
        .selectFrom("checkpoints")
        .selectAll()
        .orderBy("sequence", "desc")
        .execute();
      await game.db
        .updateTable("checkpoints")
        .set({ body: body.replace('"count":', '"count":1') })
        .where("slot", "=", slot)
        .execute();
    };
    for (const count of [1, 2]) {
      server().state.count = count;
      await game.until(server().save());
    }
    ada.network.goOffline();
    await damageLatest();
    await game.crash();
    expect(server().state.count).toBe(1);

    await game.db.updateTable("checkpoints").set({ checksum: 0 }).execute();
    await game.crash();
    expect(await game.saves()).toMatchObject([
      { status: "quarantined", reason: "Its checkpoints are damaged" },
    ]);
  });
});
