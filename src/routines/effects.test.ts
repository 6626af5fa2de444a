import { describe, expect, test } from "vitest";
import { sleep } from "../core/clock.ts";
import { arenaGame, note, startMatch } from "../testing/test-support/match.ts";

/** A match whose routine, 1 s in, pays out an amount that differs on every try. The payment takes 0.3 s. */
async function payout(interruption) {
  const calls = [];
  let tries = 0;
  const running = await startMatch({
    phases: {
      *grace(run, server) {
        const pay = () =>
          run.effect("pay", { amount: ++tries }, async (input, key) => {
            calls.push(JSON.stringify([input, key]));
            await sleep(running.game.clock, 0.3);
            return input.amount;
          });
        try {
          yield* run.delay(1);
          if (interruption !== "pays in finally") yield* note(run, server, `paid ${yield* pay()}`);
          else yield* run.untilCancelled();
        } finally {
          if (interruption === "pays in finally") yield* pay();
        }
      },
    },
    setup: (server) =>
      server.ticked.on(() => {
        if (server.uptime !== 1.1) return;
        if (interruption === "is closed") void server.close();
        else if (interruption !== "runs through") server.setPhase("results");
      }),
  });
  running.game.disk.latency = 0.1;
  return { ...running, calls };
}

describe.each(["runs through", "is cancelled", "pays in finally", "is closed"])(
  "the effect of a routine that %s",
  (interruption) => {
    test("always runs, with one input and one key, wherever the crash falls", async () => {
      const callCounts = new Set();
      for (let crashAt = 0.9; crashAt < 2.4; crashAt += 0.05) {
        const { game, calls } = await payout(interruption);
        await game.advance(crashAt);
        await game.crash();
        await game.advance(10);

        expect(new Set(calls).size, `crash at ${crashAt}`).toBe(1);
        expect((await game.saves()).map(({ status }) => status)).toEqual(
          interruption === "is closed" ? [] : ["active"],
        );
        if (interruption === "runs through") {
          expect([...game.servers()[0].state.log]).toEqual([`paid ${JSON.parse(calls[0])[0].amount}`]);
        }
        expect(game.errors).toEqual([]);
        callCounts.add(calls.length);
      }
      // Some of the crashes fell while the effect was running.
      expect(callCounts).toEqual(new Set([1, 2]));
    });
  },
);

const paying = (work) => ({
  phases: {
    *grace(run, server) {
      yield* run.delay(1);
      yield* run.loop(function* (lap) {
        try {
          yield* run.effect("pay", lap, work);
        } catch (error) {
          yield* note(run, server, error.message);
        }
        return lap === 2 || undefined;
      });
    },
  },
});

test("an effect waits for its checkpoint however long the disk fails, and each has a key of its own", async () => {
  const keys = [];
  const { game, server } = await startMatch(paying((_, key) => void keys.push(key)));
  await game.advance(0.5);
  game.disk.isFailing = true;
  await game.advance(20);
  expect(keys).toEqual([]);
  game.disk.isFailing = false;
  await game.advance(2);
  expect(keys).toEqual([1, 2, 3].map((count) => `${server().saveId}:${count}`));
});

test.each([{ version: 1 }, undefined])(
  "an effect's failure is thrown into its routine (durable: %j)",
  async (durable) => {
    const { game, log } = await startMatch({
      durable,
      ...paying(async (lap) => lap === 1 && JSON.parse("{")),
    });
    await game.advance(2);
    expect(log()).toEqual([expect.stringContaining("JSON")]);
  },
);

test("close() waits for an effect, and keeps the save of one that never finishes", async () => {
  const slow = await startMatch(paying(() => sleep(slow.game.clock, 20)));
  await slow.game.advance(2);
  await slow.game.until(slow.server().close());
  expect([slow.game.now, await slow.game.saves()]).toEqual([21, []]);

  const stuck = await startMatch(paying(() => new Promise(() => {})));
  await stuck.game.advance(2);
  await stuck.game.until(stuck.server().close());
  expect(await stuck.game.saves()).toMatchObject([
    { status: "quarantined", reason: expect.stringContaining('effect "pay"') },
  ]);
});

test("a restore never falls back past a checkpoint that released an effect", async () => {
  const { game } = await startMatch(paying(() => new Promise(() => {})));
  await game.advance(1.01);
  const [latest] = await game.db
    .selectFrom("checkpoints")
    .select("slot")
    .orderBy("sequence", "desc")
    .execute();
  await game.db.updateTable("checkpoints").set({ body: "{" }).where("slot", "=", latest.slot).execute();
  await game.crash();
  expect(await game.saves()).toMatchObject([{ reason: expect.stringContaining("would repeat an effect") }]);
});

test("a routine with a pending effect is not dropped, whatever the place says", async () => {
  const { game } = await startMatch(paying(() => new Promise(() => {})));
  await game.advance(2);
  await game.crash({ source: arenaGame({ durable: { version: 1, outdatedRoutines: { grace: "drop" } } }) });
  expect(await game.saves()).toMatchObject([
    { reason: expect.stringContaining('its effect "pay" has not finished') },
  ]);
});

test("every effect and step of a finally runs, with none of the effects waited for", async () => {
  const paid = [];
  const { game, server, log } = await startMatch({
    phases: {
      *grace(run, server) {
        try {
          yield* run.untilCancelled();
        } finally {
          for (const name of ["first", "second"]) yield* run.effect("pay", name, (input) => paid.push(input));
          yield* note(run, server, `after ${paid.length}`);
        }
      },
    },
  });
  server().setPhase("results");
  await game.advance(1);
  expect([paid, log()]).toEqual([["first", "second"], ["after 0"]]);
});

test.each(["restart", "deploy"])(
  "an effect that ends at any moment of a %s does not strand its routine",
  async (how) => {
    for (let seconds = 0.9; seconds < 2.2; seconds += 0.05) {
      const options = {
        ...paying((lap) => lap === 0 && sleep(game.clock, seconds)),
        setup: (server) => server.onClose(() => {}),
      };
      const { game, server } = await startMatch(options);
      await game.advance(1.1);
      game.disk.latency = 0.2;
      await (how === "restart" ? game.restart() : game.deploy(arenaGame(options)));
      await game.advance(10);
      expect([server().phase, game.errors], `an effect of ${seconds} s`).toEqual(["active", []]);
    }
  },
);
