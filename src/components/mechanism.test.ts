import { expect, test } from "vitest";
import { defineComponent, defineContract, defineRoutine, t } from "../script-api/server.ts";
import { gameWith, startTable } from "./test-support/table.ts";

const contract = defineContract({
  state: t.struct({ coins: t.uint32() }),
  messages: { drop: t.struct({ coins: t.uint8() }) },
  events: { dropped: t.struct({ by: t.string() }) },
});

/** A game's own component, which notes in `history` all that happens to it. */
function definePot(history, options = {}) {
  const payOut = defineRoutine(contract, { name: "payOut" }, function* (run) {
    try {
      yield* run.delay(60);
      yield* run.step(() => history.push("paid"));
    } finally {
      yield* run.step(() => history.push("routine ended"));
    }
  });
  return defineComponent(contract, {
    name: "pot",
    routines: [payOut],
    setup({ server, state, scope, restored, handle, emit }) {
      history.push(
        `pot ${restored ? "restored" : "new"}: ${state.coins} coins, ${server.players.list().length} players`,
      );
      if (!restored) scope.schedule(payOut);
      scope.on(server.players.joined, ({ name }) => history.push(`${name} joined`));
      scope.on(server.players.returned, () => history.push("returned"));
      scope.onClose(() => history.push("scope closed"));
      handle("drop", (player, { coins }) => {
        state.coins += coins;
        emit("dropped", { by: player.name });
      });
      return state;
    },
    ...options,
  });
}

test("one that is added live works, and takes its state, scope and routines with it when removed", async () => {
  const history = [];
  const pot = definePot(history);
  const { game, server, ada, join, settle, refusal } = await startTable([{ component: pot, added: false }]);
  const remote = ada.place.component(pot);
  const events = [];
  remote.on("dropped", ({ by }) => events.push(by));
  expect(() => server().components.get(pot)).toThrow('The component "pot" is not added');

  server().components.add(pot);
  await game.until(remote.ask("drop", { coins: 5 }));
  await settle();
  expect([remote.state.coins, events]).toEqual([5, ["Ada"]]);

  server().components.remove(pot);
  await join("Cy");
  await game.advance(120);
  expect(history.toSorted()).toEqual(["pot new: 0 coins, 2 players", "routine ended", "scope closed"]);
  expect(remote.state).toBeUndefined();
  expect(await refusal(remote.ask("drop", { coins: 1 }))).toMatch(/^unknown-message/);
  expect([server().components.add(pot).coins, game.errors]).toEqual([0, []]);
});

test("a crash keeps what was added and removed, and a routine's time left", async () => {
  const history = [];
  const [pot, other] = [definePot(history), defineComponent(contract, { name: "other", setup() {} })];
  const { game, server, crash } = await startTable([{ component: pot, added: false }, other]);
  server().components.add(pot).coins = 7;
  server().components.remove(other);
  await game.advance(40);
  await crash();
  expect(server().components.has(other)).toBe(false);
  expect(history.slice(1)).toEqual(["pot restored: 7 coins, 2 players", "returned", "returned"]);
  await game.advance(21);
  expect(history.slice(4)).toEqual(["paid", "routine ended"]);
});

test("it migrates by its own version, before the game's migrate and setup", async () => {
  const history = [];
  const pot = definePot([]);
  const { server, deploy } = await startTable([pot]);
  server().components.get(pot).coins = 7;
  const migrate = (saved, from) => {
    history.push(`pot migrates from ${from}`);
    saved.coins *= 10;
  };
  await deploy([definePot(history, { version: 2, migrate })], {
    durable: { version: 2, migrate: () => void history.push("game migrates") },
    setup: () => history.push("game setup"),
  });
  expect(history.slice(0, 4)).toEqual([
    "pot migrates from 1",
    "pot restored: 70 coins, 2 players",
    "game migrates",
    "game setup",
  ]);
});

test("a save from a later version of it is quarantined", async () => {
  const { game, settle } = await startTable([definePot([], { version: 2 })]);
  await settle();
  await game.crash({ source: gameWith([definePot([])]) });
  expect(JSON.stringify(await game.saves())).toContain("was saved as version 2, which is newer than 1");
  expect(game.servers()).toEqual([]);
});

test("one that is newly listed starts afresh, and one no longer listed goes with its routines", async () => {
  const history = [];
  const pot = definePot(history);
  const { game, ada, deploy } = await startTable([]);
  const before = ada.place.component(pot);
  await deploy([pot]);
  expect(history[0]).toBe("pot new: 0 coins, 2 players");
  expect(ada.place.component(pot)).not.toBe(before);
  expect(ada.place.component(pot).state.coins).toBe(0);

  await deploy([]);
  await game.advance(120);
  expect(history).not.toContain("paid");
  expect([ada.place.component(pot).state, ada.place.status, game.errors]).toEqual([
    undefined,
    "connected",
    [],
  ]);
  expect(JSON.stringify(game.logs)).toContain("A saved component is no longer listed");
});

test("one that is not listed, or whose setup throws, is not added", async () => {
  const broken = definePot([], { setup: () => JSON.parse("{") });
  const { server } = await startTable([{ component: broken, added: false }]);
  expect(() => server().components.add(definePot([]))).toThrow("is not listed under this place's components");
  expect(() => server().components.add(broken)).toThrow(SyntaxError);
  expect(server().components.has(broken)).toBe(false);
});
