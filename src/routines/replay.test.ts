import fc from "fast-check";
import { expect, test } from "vitest";
import { defineRoutine } from "../script-api/server.ts";
import { MemoryGame } from "../testing/memory-game.ts";
import { arenaGame, match } from "../testing/test-support/match.ts";

const ticks = 30;
const phase = fc.constantFrom(...match.phases);
const lifetime = fc.constantFrom(
  "forever",
  "phase",
  "forward",
  { during: ["active"] },
  { during: ["grace", "results"] },
);
const seconds = fc.nat(6).map((count) => count * 0.04);
const op = (name, fields = {}) => fc.record({ op: fc.constant(name), ...fields }, { noNullPrototype: true });

const { program } = fc.letrec((tie) => ({
  program: fc.array(tie("instruction"), { minLength: 1, maxLength: 4 }),
  instruction: fc.oneof(
    { maxDepth: 3, depthIdentifier: "program" },
    fc.oneof(op("step"), op("delay", { seconds })),
    op("fail"),
    op("waitFor", { every: fc.integer({ min: 1, max: 7 }), seconds: fc.option(seconds) }),
    op("first", { every: fc.integer({ min: 1, max: 7 }), seconds }),
    op("effect"),
    op("request", { phase }),
    op("branch", { heads: tie("program"), tails: tie("program") }),
    op("guard", { body: tie("program"), cleanup: tie("program"), swallows: fc.boolean() }),
    op("call", { body: tie("program") }),
    op("loop", { laps: fc.nat(3), body: tie("program") }),
    op("schedule", { lifetime: fc.option(lifetime), seconds, body: tie("program") }),
    op("hang"),
  ),
}));

/** Follows a generated program. All that it sees and does goes into the log, with the tick. */
function* interpret(run, server, instructions) {
  const note = (...words) =>
    run.step(() => void server.state.log.push(`${server.state.count} ${words.join(" ")}`));
  const tick = (every, timeout) =>
    run.waitFor(server.ticked, {
      where: () => server.state.count % every === 0,
      take: () => server.state.count,
      timeout,
    });
  for (const each of instructions) {
    if (each.op === "step") yield* note("drew", yield* run.step("draw", () => server.random.int(0, 99)));
    if (each.op === "fail") yield* run.step(() => JSON.parse("{"));
    if (each.op === "delay") yield* note("slept", yield* run.delay(each.seconds, server.setCountdown));
    if (each.op === "waitFor") yield* note("saw", yield* tick(each.every, each.seconds ?? undefined));
    if (each.op === "first")
      yield* note((yield* run.first({ time: run.delay(each.seconds), tick: tick(each.every) })).winner);
    if (each.op === "effect")
      yield* note(
        yield* run.effect("work", server.state.count, (input, key) => `${input} ${key.split(":")[1]}`),
      );
    if (each.op === "request") run.requestPhase(each.phase);
    if (each.op === "hang") yield* run.untilCancelled();
    if (each.op === "call") yield* note("got", yield* run.call(follow, each.body));
    if (each.op === "branch") {
      yield* interpret(
        run,
        server,
        (yield* run.step(() => server.random.next() < 0.5)) ? each.heads : each.tails,
      );
    }
    if (each.op === "loop") {
      yield* run.loop(function* (lap) {
        yield* interpret(run, server, each.body);
        return lap === each.laps || undefined;
      });
    }
    if (each.op === "schedule") {
      const scope = () => (each.lifetime ? server.scope(each.lifetime) : run.scope);
      yield* run.step(() => void scope().schedule(follow, { after: each.seconds, args: [each.body] }));
    }
    if (each.op === "guard") {
      try {
        yield* interpret(run, server, each.body);
      } catch (error) {
        yield* note("caught", error.name);
        if (!each.swallows) throw error;
      } finally {
        yield* interpret(run, server, each.cleanup);
      }
    }
  }
  return instructions.length;
}

const follow = defineRoutine(match, { name: "follow" }, interpret);

async function play({ programs, switches }, isRestored) {
  const routineOf = (instructions) =>
    function* (run, server) {
      yield* interpret(run, server, instructions);
    };
  const source = arenaGame({
    routines: [follow],
    phases: Object.fromEntries(match.phases.map((name, index) => [name, routineOf(programs[index])])),
    setup(server) {
      server.phaseChanged.on((name) => server.state.log.push(`${server.state.count} entered ${name}`));
      server.ticked.on(() => {
        const [, name] = switches.find(([at]) => at === server.state.count) ?? [];
        server.state.count++;
        if (name) server.setPhase(name);
      });
    },
  });
  const game = await MemoryGame.start(source, { mode: "serve", quiet: true });
  const history = [];
  for (let tick = 0; tick < ticks; tick++) {
    await game.advance(0.05);
    if (isRestored) {
      expect(await game.deploy(source)).toMatchObject({ moved: 1, stayed: [] });
      await game.advance(0);
    }
    const [server] = game.servers();
    expect(server.restored).toBe(isRestored);
    history.push({
      uptime: server.uptime,
      phase: server.phase,
      countdown: server.countdown,
      lines: server.state.log.length,
    });
  }
  const log = [...game.servers()[0].state.log];
  await game.close();
  return { history, log };
}

test("generated routines that are saved and restored at every tick do what uninterrupted ones do", async () => {
  const seen = new Set();
  const scenario = fc.record({
    programs: fc.array(program, { minLength: 3, maxLength: 3 }),
    switches: fc.array(fc.tuple(fc.nat(ticks), phase), { minLength: 1, maxLength: 5 }),
  });
  const property = fc.asyncProperty(scenario, async (generated) => {
    const uninterrupted = await play(generated, false);
    expect(await play(generated, true)).toEqual(uninterrupted);
    for (const line of uninterrupted.log) seen.add(line.split(" ").slice(1, 3).join(" "));
  });
  await fc.assert(property, { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 60) });
  expect([...seen]).toEqual(
    expect.arrayContaining(["caught PlayhallError", "caught SyntaxError", "time", "tick", "got 1"]),
  );
});
