import { expect, test } from "vitest";
import { sleep } from "../core/clock.ts";
import { limits } from "../core/limits.ts";
import { collect } from "../testing/test-support/harness.ts";
import { arenaGame, startMatch } from "../testing/test-support/match.ts";

const build = (name, { setup, ...options } = {}) => ({
  ...options,
  setup(server) {
    server.ticked.on(() => server.state.count++);
    server.handle("poke", () => name);
    server.handle("say", (_, line) => server.state.log.push(line));
    return setup?.(server);
  },
});

test.each(["fleet", "serve"])(
  "under %s a deploy moves a match with no tick and no message lost",
  async (mode) => {
    const closings = [];
    const setup = (server) => server.onClose((closing) => closings.push(closing) && sleep(game.clock, 0.5));
    const { game, ada, server, log } = await startMatch(build("old", { setup }), { mode });
    const [place, lines, ends] = [ada.place, ada.place.state.log, collect(ada.disconnected)];
    const answers = [];
    for (let index = 0; index < 20; index++)
      game.clock.after(index * 0.1, () => answers.push(place.ask("say", `${index}`)));
    await game.advance(0.75);

    expect(await game.deploy(arenaGame(build("new")))).toEqual({ moved: 1, others: 0, stayed: [] });
    await game.advance(2);

    const numbers = Array.from({ length: 20 }, (_, index) => index);
    expect([log(), await Promise.all(answers)]).toEqual([
      numbers.map(String),
      numbers.map((index) => index + 1),
    ]);
    expect([server().state.count, await game.until(place.ask("poke"))]).toEqual([
      server().uptime * 20,
      "new",
    ]);
    expect([ada.place === place, place.state.log === lines, ends]).toEqual([true, true, []]);
    expect(closings).toEqual([{ reason: "moving", willResume: true }]);
  },
);

test("a move waits a moment for async handlers, and an ask still open then has an unknown outcome", async () => {
  let starts = 0;
  const setup = (server) =>
    server.handle("say", async (_, seconds) => {
      starts++;
      await sleep(game.clock, seconds);
      return server.state.log.push(`slept ${seconds}`);
    });
  const { game, ada, log } = await startMatch(build("old", { setup }));
  const asks = Promise.allSettled(
    [limits.quietSeconds / 2, 30].map((seconds) => ada.place.ask("say", seconds)),
  );
  await game.deploy(arenaGame(build("new", { setup })));
  await game.advance(60);
  expect(await asks).toMatchObject([{ value: 1 }, { reason: { code: "outcome-unknown" } }]);
  expect([log(), starts]).toEqual([["slept 0.5"], 2]);
});

test("a server that the new build cannot load plays on with the old one, and takes no new players", async () => {
  const { game, ada, join, server } = await startMatch(build("old", { durable: { version: 2 } }));
  await game.advance(1);
  const { saveId } = server();

  const report = await game.deploy(arenaGame(build("new")));
  await game.advance(1);

  expect(report).toEqual({
    moved: 0,
    others: 0,
    stayed: [{ saveId, placeId: "arena", reason: expect.stringContaining("newer") }],
  });
  expect([server().state.count, await game.until(ada.place.ask("poke"))]).toEqual([
    server().uptime * 20,
    "old",
  ]);
  expect(await game.until((await join("Bo")).place.ask("poke"))).toBe("new");
  expect(await game.deploy(arenaGame(build("mended", { durable: { version: 2 } })))).toMatchObject({
    moved: 2,
  });
  expect(await game.until(ada.place.ask("poke"))).toBe("mended");
});

test("a server that cannot be saved is not moved", async () => {
  const { game, ada } = await startMatch(build("old"));
  const drops = collect(ada.place.dropped);
  await game.advance(2);
  game.disk.isFailing = true;
  expect((await game.deploy(arenaGame(build("new")))).stayed).toMatchObject([
    { reason: "The server could not be saved: The disk is failing" },
  ]);
  expect([await game.until(ada.place.ask("poke")), drops]).toEqual(["old", []]);
  game.disk.isFailing = false;
});

test("servers that are not durable finish on the old build, while new players get the new one", async () => {
  const { game, ada, join } = await startMatch(build("old", { durable: undefined }));
  const drops = collect(ada.place.dropped);
  expect(await game.deploy(arenaGame(build("new", { durable: undefined })))).toMatchObject({
    moved: 0,
    others: 1,
  });
  const bo = await join("Bo");
  expect([await game.until(ada.place.ask("poke")), await game.until(bo.place.ask("poke")), drops]).toEqual([
    "old",
    "new",
    [],
  ]);
});

test("Play, a teleport out and a close that come during a move all take effect", async () => {
  const slowToLeave = (server) => server.onClose(({ willResume }) => willResume && sleep(game.clock, 2));
  const { game, ada, join, server } = await startMatch(build("old", { setup: slowToLeave }));
  const [bo, cy] = [await join("Bo"), await game.connect({ name: "Cy" })];
  const old = server();
  game.clock.after(1, () => Promise.all([cy.play(), old.teleport(bo.playerId, "lobby")]));

  await game.deploy(arenaGame(build("new", { setup: slowToLeave })));
  await game.advance(6);
  expect([
    server()
      .players.list()
      .map(({ name }) => name),
    bo.place.placeId,
  ]).toEqual([["Ada", "Cy"], "lobby"]);

  const ends = collect(ada.disconnected);
  const moving = server();
  game.clock.after(1, () => moving.close());
  await game.deploy(arenaGame(build("newer")));
  await game.advance(6);
  expect([game.servers("arena"), await game.saves(), ends.length, game.errors]).toEqual([[], [], 1, []]);
});

test("a match that is closing is left to finish, and is not reported as left behind", async () => {
  const { game, server } = await startMatch(
    build("old", { setup: (server) => server.onClose(() => sleep(game.clock, 5)) }),
  );
  void server().close();
  expect(await game.deploy(arenaGame(build("new")))).toEqual({ moved: 0, others: 0, stayed: [] });
});
