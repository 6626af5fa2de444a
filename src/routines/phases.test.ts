import { describe, expect, test } from "vitest";
import { defineRoutine } from "../script-api/server.ts";
import { collect } from "../testing/test-support/harness.ts";
import { match, note, startMatch } from "../testing/test-support/match.ts";

const timed = (name, seconds) =>
  function* (run, server) {
    try {
      yield* note(run, server, `${name} at ${server.uptime}`);
      yield* run.delay(seconds, server.setCountdown);
    } finally {
      yield* note(run, server, `${name} over`);
    }
  };
const phases = { grace: timed("grace", 2), active: timed("active", 3), results: timed("results", 1) };
const lateNote = defineRoutine(match, { name: "late" }, function* (run, server, line) {
  yield* note(run, server, line);
});

describe.each([
  ["a durable place", { version: 1 }],
  ["a place that is not durable", undefined],
])("on %s", (_, durable) => {
  test("each phase follows the return of the one before, and the last one stays", async () => {
    const { game, ada, server, log } = await startMatch({ durable, phases });
    const seen = collect(ada.place.phaseChanged);
    expect([ada.place.phase, server().status]).toEqual(["grace", "playing"]);
    await game.advance(60);
    expect(log()).toEqual([
      "grace at 0",
      "grace over",
      "active at 2",
      "active over",
      "results at 5",
      "results over",
    ]);
    expect([seen, server().phase]).toEqual([["active", "results"], "results"]);
  });

  test("a phase with no routine lasts until setPhase, which switches at once and cancels a routine", async () => {
    const { game, server, log } = await startMatch({ durable, phases: { active: phases.active } });
    await game.advance(10);
    server().setPhase("active");
    expect([server().phase, log()]).toEqual(["active", ["active at 10"]]);
    server().setPhase("grace");
    await game.advance(10);
    expect([server().phase, log()]).toEqual(["grace", ["active at 10", "active over"]]);
    expect(() => server().setPhase("overtime")).toThrow(
      'no phase "overtime" (its phases: grace, active, results)',
    );
  });

  test("the last request wins, later in the tick, beats the advance, and may re-enter or go backward", async () => {
    const targets = ["active", "grace", "results"];
    const { game, log } = await startMatch({
      durable,
      phases: {
        *grace(run, server) {
          yield* note(run, server, "grace");
        },
        *active(run, server) {
          yield* run.delay(1);
          run.requestPhase("results");
          run.requestPhase(targets.shift());
          yield* note(run, server, `still ${server.phase} at ${server.uptime}`);
        },
      },
    });
    await game.advance(10);
    expect(log()).toEqual([
      "grace",
      "still active at 1.05",
      "still active at 2.05",
      "grace",
      "still active at 3.1",
    ]);
  });

  test("setPhase inside a routine points to requestPhase, but a handler that a routine set off may use it", async () => {
    const { game, server, log } = await startMatch({
      durable,
      setup: (server) => server.players.left.on(() => server.setPhase("results")),
      phases: {
        *grace(run, server) {
          try {
            yield* run.delay(1);
            yield* run.step(() => server.setPhase("active"));
          } catch (error) {
            yield* note(run, server, error.message);
          }
          yield* run.step(() => server.players.list()[0].kick());
          yield* run.delay(1);
          yield* note(run, server, "never");
        },
      },
    });
    await game.advance(5);
    expect([log(), server().phase, game.errors]).toEqual([
      [expect.stringContaining("use run.requestPhase")],
      "results",
      [],
    ]);
  });

  test("a pause stops uptime, ticks, timers, delays and phase changes, and clients see it", async () => {
    let ticks = 0;
    const setup = (server) => {
      server.ticked.on(() => ticks++);
      server.after(1.5, () => server.state.log.push("timer"));
    };
    const { game, ada, server, log } = await startMatch({ durable, phases, setup });
    const pauses = collect(ada.place.pauseChanged);
    await game.advance(1);
    server().pause();
    await game.advance(100);
    expect([server().uptime, ticks, log(), ada.place.paused, ada.place.countdown]).toEqual([
      1,
      20,
      ["grace at 0"],
      true,
      1,
    ]);

    server().resume();
    await game.advance(1);
    expect(log()).toEqual(["grace at 0", "timer", "grace over", "active at 2"]);
    server().pause();
    server().setPhase("results");
    await game.advance(1);
    expect(server().phase).toBe("active");
    server().resume();
    await game.advance(0.05);
    expect([ada.place.phase, pauses]).toEqual(["results", [true, false, true, false]]);
  });
});

test("a server goes from created through ready and playing to closed when it starts by hand", async () => {
  const statuses = [];
  const setup = (server) => {
    statuses.push(server.status);
    server.onClose(() => statuses.push(server.status));
  };
  const { game, ada, server, log } = await startMatch({ autoStart: false, phases, setup });
  await game.advance(5);
  statuses.push(server().status);
  expect([ada.place.phase, log()]).toEqual([undefined, []]);
  expect(() => server().setPhase("active")).toThrow("before server.start()");
  server().start();
  statuses.push(server().status);
  expect(log()).toEqual(["grace at 5"]);
  await game.until(server().close());
  expect(statuses).toEqual(["created", "ready", "playing", "closed"]);
});

test("a countdown runs on every client, a latecomer's too, with no traffic of its own", async () => {
  const { game, ada, join } = await startMatch({ phases: { grace: timed("grace", 300) } });
  await game.advance(0.5);
  const packets = ada.network.received.length;
  await game.advance(4);
  expect(ada.network.received.length).toBe(packets);
  const bo = await join("Bo");
  await game.advance(0.25);
  expect([ada.place.countdown, bo.place.countdown]).toEqual([295.25, 295.25]);
  await game.advance(300);
  expect([ada.place.phase, ada.place.countdown]).toEqual(["active", undefined]);
});

test("the uptime of a server that sleeps for want of work keeps time", async () => {
  const { game, server } = await startMatch({ durable: undefined });
  await game.advance(100);
  expect(server().uptime).toBe(100);
  server().state.count = 1;
  await game.advance(50);
  expect(server().uptime).toBe(150);
});

describe("scopes", () => {
  const lifetimes = ["forever", "phase", "forward", { during: ["grace", "active"] }];

  test.each([
    [[], [0, 1, 2, 3]],
    [["grace"], [0, 3]],
    [["active"], [0, 2, 3]],
    [
      ["active", "results"],
      [0, 2],
    ],
    [
      ["active", "grace"],
      [0, 3],
    ],
    [["results", "grace"], [0]],
  ])(
    "after going to %j, the routines of lifetimes %j still run, across a crash too",
    async (route, survivors) => {
      const { game, server, log, saveAndCrash } = await startMatch({ routines: [lateNote] });
      for (const [index, lifetime] of lifetimes.entries()) {
        server()
          .scope(lifetime)
          .schedule(lateNote, { after: 30, args: [String(index)] });
      }
      await saveAndCrash();
      for (const phase of route) server().setPhase(phase);
      await game.advance(31);
      expect(log()).toEqual(survivors.map(String));
    },
  );

  test("a scope's listeners, handlers and timers end with it, and an older handler is then back", async () => {
    const { game, ada, server } = await startMatch();
    const calls = [];
    const scope = server().scope("phase");
    server().handle("poke", () => "general");
    scope.handle("poke", () => "grace");
    scope.on(server().ticked, () => calls.push("tick"));
    scope.every(0.1, () => calls.push("every"));
    scope.after(1, () => calls.push("after"));
    scope.onClose(() => calls.push("closed"));
    expect(await game.until(ada.place.ask("poke"))).toBe("grace");
    await game.advance(0.1);

    server().setPhase("active");
    await game.advance(5);

    expect([calls, scope.isOpen]).toEqual([["tick", "every", "tick", "closed"], false]);
    expect(await game.until(ada.place.ask("poke"))).toBe("general");
  });

  test("a during scope made in setup sleeps until its phase, and wakes again on each return to it", async () => {
    const ticksIn = [];
    const setup = (server) => {
      const scope = server.scope({ during: ["active"] });
      scope.on(server.ticked, () => ticksIn.push(server.phase));
      scope.after(1, () => server.state.log.push(`timer at ${server.uptime}`));
      scope.schedule(lateNote, { after: 2, args: ["routine"] });
    };
    const { game, server, log } = await startMatch({ routines: [lateNote], setup });
    for (const phase of ["active", "results", "active", "results"]) {
      await game.advance(5);
      server().setPhase(phase);
    }
    expect([log(), ticksIn]).toEqual([["timer at 6", "routine"], Array(200).fill("active")]);
  });

  test("a named scope owns its routines again after a crash", async () => {
    const { game, server, log, saveAndCrash } = await startMatch({ routines: [lateNote] });
    for (const name of ["storm", "calm"])
      server()
        .scope("forever", name)
        .schedule(lateNote, { after: 10, args: [name] });
    await saveAndCrash();
    server().scope("forever", "storm").close();
    await game.advance(11);
    expect(log()).toEqual(["calm"]);
  });

  test("scheduling refuses an unlisted routine, arguments that cannot be stored, and a bad lifetime", async () => {
    const { server } = await startMatch({ routines: [lateNote] });
    const unlisted = defineRoutine(match, { name: "stray" }, lateNote.body);
    expect(() => server().schedule(unlisted)).toThrow(/"stray" is not listed under this place's routines/);
    expect(() => server().schedule(lateNote, { args: [server().players.list()[0]] })).toThrow(
      /arguments\[0\] cannot be stored/,
    );
    expect(() => server().schedule(lateNote, { after: -1 })).toThrow("0 or more seconds");
    expect(() => server().scope({ during: ["overtime"] })).toThrow('no phase "overtime"');
    expect(() => server().scope("always")).toThrow("A lifetime is");
  });
});
