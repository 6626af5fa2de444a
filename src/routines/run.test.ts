import { describe, expect, test } from "vitest";
import { limits } from "../core/limits.ts";
import { defineRoutine } from "../script-api/server.ts";
import { arenaGame, match, note, startMatch } from "../testing/test-support/match.ts";

const withGrace = (grace, options) => startMatch({ phases: { grace }, ...options });
const bodyBytes = async (game) =>
  (await game.db.selectFrom("checkpoints").select("body").execute()).map(({ body }) => body.length);

test("a step runs once and gives a copy of its result; code outside steps runs again", async () => {
  const calls = [];
  const original = { cards: [1] };
  const { saveAndCrash } = await withGrace(function* (run) {
    const hand = yield* run.step("deal", () => calls.push("dealt") && original);
    calls.push(`sees ${hand.cards} ${hand === original}`);
    hand.cards.push(2);
    yield* run.untilCancelled();
  });
  await saveAndCrash();
  await saveAndCrash();
  expect(calls).toEqual(["dealt", "sees 1 false", "sees 1 false", "sees 1 false"]);
});

test("a step's failure is thrown again in a replay", async () => {
  const caught = [];
  const { saveAndCrash } = await withGrace(function* (run) {
    try {
      yield* run.step(() => JSON.parse("{"));
    } catch (error) {
      caught.push(error.name);
    }
    yield* run.untilCancelled();
  });
  await saveAndCrash();
  expect(caught).toEqual(["SyntaxError", "SyntaxError"]);
});

test("waitFor filters, takes once, goes on after a restore, and times out on the time that was left", async () => {
  let takes = 0;
  const { game, join, log, saveAndCrash } = await withGrace(function* (run, server) {
    const where = (player) => player.name === "Cy";
    const name = yield* run.waitFor(server.players.joined, {
      where,
      take: (player) => ++takes && player.name,
    });
    const from = yield* run.step(() => server.uptime);
    const leaver = yield* run.waitFor(server.players.left, { timeout: 10 });
    yield* note(run, server, `${name} ${leaver} ${Math.round(server.uptime - from)}`);
  });
  await join("Bo");
  await saveAndCrash();
  await join("Cy");
  await game.advance(4);
  await saveAndCrash({ downtime: 100 });
  await game.advance(7);
  expect([log(), takes]).toEqual([["Cy undefined 10"], 1]);
});

test("a loop that waits for a message misses none of those that come in one tick", async () => {
  const { game, ada, log } = await withGrace(function* (run, server) {
    yield* run.loop(function* (lap) {
      const { playerId, data } = yield* run.waitFor("say");
      yield* note(run, server, `${lap} ${server.players.get(playerId).name} ${data}`);
    });
  });
  for (const word of ["a", "b", "c"]) ada.place.send("say", word);
  await game.advance(0);
  expect(log()).toEqual(["0 Ada a", "1 Ada b", "2 Ada c"]);
});

test("first gives the branch that won, and lets go of the others", async () => {
  const { game, ada, log, saveAndCrash } = await withGrace(function* (run, server) {
    for (let round = 0; round < 2; round++) {
      const outcome = yield* run.first({
        timeUp: run.delay(5),
        spoke: run.waitFor("say", { take: (_, data) => data }),
      });
      yield* note(run, server, `${outcome.winner} ${outcome.value}`);
    }
  });
  ada.place.send("say", "hi");
  await saveAndCrash();
  await game.advance(6);
  expect(log()).toEqual(["spoke hi", "timeUp undefined"]);
  await expect(game.until(ada.place.ask("say", "late"))).rejects.toMatchObject({ code: "unknown-message" });
});

test("a nested routine resumes in mid-run, and its listeners last exactly as long as it does", async () => {
  const round = defineRoutine(match, { name: "round" }, function* (run, server, seconds) {
    run.scope.on(server.ticked, () => server.state.count++);
    yield* run.delay(seconds);
    return seconds * 10;
  });
  const { game, server, log, saveAndCrash } = await withGrace(
    function* (run, server) {
      yield* note(run, server, `${(yield* run.call(round, 1)) + (yield* run.call(round, 2))}`);
    },
    { routines: [round] },
  );
  await game.advance(2);
  await saveAndCrash();
  await game.advance(10);
  // The tick in which a round ends has not yet fired `ticked`.
  expect([log(), server().state.count]).toEqual([["30"], 59]);
});

test("an endless run.loop keeps its checkpoints the same size; a bare one is warned of and then stopped", async () => {
  const bounded = await withGrace(function* (run, server) {
    yield* run.loop(function* () {
      yield* run.step(() => server.state.count++);
      yield* run.delay(0.05);
    });
  });
  await bounded.game.advance(3);
  const early = Math.max(...(await bodyBytes(bounded.game)));
  await bounded.game.advance(60);
  expect(Math.max(...(await bodyBytes(bounded.game))) - early).toBeLessThan(20);

  const bare = await withGrace(function* (run) {
    for (;;) yield* run.step(() => {});
  });
  expect(bare.game.logs.filter(({ level }) => level === "warn")).toMatchObject([{ routine: "grace" }]);
  expect(bare.game.errors).toMatchObject([
    { stack: expect.stringContaining("Put what repeats in run.loop") },
  ]);
});

describe("cancellation", () => {
  test("runs finally with its steps, through helpers, while waits in it do not wait", async () => {
    function* helper(run, server) {
      try {
        yield* run.untilCancelled();
      } finally {
        yield* note(run, server, "inner");
        yield* run.delay(1);
        yield* note(run, server, "never");
      }
    }
    const { game, server, log } = await withGrace(function* (run, server) {
      try {
        yield* helper(run, server);
      } finally {
        yield* note(run, server, `outer in ${server.phase}`);
      }
    });
    server().setPhase("results");
    await game.advance(5);
    expect([log(), server().phase, game.errors]).toEqual([["inner", "outer in grace"], "results", []]);
  });

  test("cannot be swallowed for ever", async () => {
    let catches = 0;
    const { game, server } = await withGrace(function* (run) {
      for (;;) {
        try {
          yield* run.delay(1);
        } catch {
          catches++;
        }
      }
    });
    server().setPhase("active");
    await game.advance(5);
    expect(catches).toBe(limits.swallowedCancellations);
    expect(game.errors).toMatchObject([{ stack: expect.stringContaining("caught its cancellation") }]);
  });

  test.each([
    ["durable", { version: 1 }],
    ["not durable", undefined],
  ])("is what close() does and a shutdown does not, on a place that is %s", async (_, durable) => {
    let cleanups = 0;
    const grace = function* (run) {
      try {
        yield* run.untilCancelled();
      } finally {
        cleanups++;
      }
    };
    const { game, join } = await withGrace(grace, { durable });
    await game.restart();
    await game.crash();
    expect(cleanups).toBe(0);
    await join("Bo");
    await game.until(game.servers()[0].close());
    expect(cleanups).toBe(1);
  });
});

const late = defineRoutine(match, { name: "late" }, function* () {});

test.each([
  [
    "an operation that is never yielded",
    (run) => [run.delay(1)] && run.step(() => {}),
    'run.delay(…) does nothing without "yield*"',
  ],
  [
    "one that is forgotten at the end",
    (run) => run.step(() => {}) && [],
    'run.step(…) does nothing without "yield*"',
  ],
  [
    "a bare yield",
    function* (run) {
      yield run.delay(1);
    },
    'never with a bare "yield"',
  ],
  ["an async step", (run) => run.step(async () => {}), "Use run.effect"],
  [
    "a result that cannot be stored",
    (run) => run.step(() => new Map()),
    "The step's result cannot be stored",
  ],
  [
    "a step among first's branches",
    (run) => run.first({ a: run.step(() => {}) }),
    '"a" in run.first is not a delay',
  ],
  ["an unknown message", (run) => run.waitFor("shout"), 'no message "shout"'],
  ["scheduling outside a step", (_, server) => server.schedule(late), "must schedule inside run.step"],
])("%s is logged, and leaves the phase where it is", async (_, mistake, message) => {
  const grace = function* (run, server) {
    yield* mistake(run, server);
  };
  const { game, server } = await withGrace(grace, { routines: [late] });
  await game.advance(5);
  expect(game.errors).toMatchObject([
    { message: 'The routine "grace" threw', stack: expect.stringContaining(message) },
  ]);
  expect(server().phase).toBe("grace");
});

describe("a routine saved under another version", () => {
  const versioned = (name, version) =>
    defineRoutine(match, { name, version }, function* (run, server) {
      yield* note(run, server, `${name} v${version} began`);
      yield* run.delay(10);
      yield* note(run, server, `${name} v${version} ended`);
    });
  const placeOf = (version, outdatedRoutines) => {
    const [job, inner] = [versioned("job", version), versioned("inner", version)];
    const outer = defineRoutine(match, { name: "outer" }, function* (run, server) {
      yield* run.call(inner);
      yield* note(run, server, "outer ended");
    });
    return {
      durable: { version: 1, outdatedRoutines },
      phases: { grace: versioned("opening", version) },
      routines: [job, inner, outer],
      setup: (server) => server.restored || [job, outer].map((routine) => server.schedule(routine)),
    };
  };
  const afterUpgrade = async (outdated) => {
    const running = await startMatch(placeOf(1));
    await running.game.advance(1);
    running.server().state.log = [];
    await running.game.restart({ source: arenaGame(placeOf(2, outdated)) });
    await running.game.advance(30);
    return running;
  };

  test("is restarted where the place says so", async () => {
    const { log, server } = await afterUpgrade({ opening: "restart", job: "restart", inner: "restart" });
    expect(log().toSorted()).toEqual([
      ...["inner", "job", "opening"].flatMap((name) => [`${name} v2 began`, `${name} v2 ended`]),
      "outer ended",
    ]);
    expect(server().phase).toBe("active");
  });

  test("is dropped, with a warning, where the place says so", async () => {
    const { game, log, server } = await afterUpgrade({ opening: "drop", job: "drop", inner: "drop" });
    expect([log(), server().phase]).toEqual([["outer ended"], "grace"]);
    expect(game.logs.filter(({ action }) => action === "drop")).toHaveLength(3);
  });

  test.each(["opening", "job", "inner"])(
    "quarantines the save where it says nothing of %s",
    async (silent) => {
      const { [silent]: _, ...outdated } = { opening: "drop", job: "drop", inner: "drop" };
      const { game } = await afterUpgrade(outdated);
      expect(await game.saves()).toMatchObject([
        {
          status: "quarantined",
          reason: expect.stringContaining(`"${silent}" was saved as version 1 and is now version 2`),
        },
      ]);
    },
  );
});
