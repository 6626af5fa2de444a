import { describe, expect, test } from "vitest";
import { t } from "../index.ts";
import { failure, present, world } from "../test-support/client.ts";

const Unit = t.struct({
  x: t.fixed(0, 1000, 0.1),
  ammo: t.uint8().owner(),
  gun: t.struct({ mod: t.string().owner() }),
  plan: t.string().private(),
});
const State = t.struct({
  players: t.map(Unit, { owner: "key" }),
  units: t.map(Unit, { view: true }),
  level: t.optional(t.struct({ crates: t.map(Unit, { view: true }) })),
  time: t.uint32(),
});

test("a player's bytes are the same whatever is hidden from them", () => {
  const bytesFor = (secret: string, amount: number) => {
    const { state, join } = world(State);
    const enemy = present(
      state.players.set("bo", { ammo: amount, gun: { mod: secret }, plan: secret }).get("bo"),
    );
    const unseen = present(state.units.set(secret, { x: amount }).get(secret));
    const client = join("ada");
    return [1, 2, 3].map((tick) => {
      Object.assign(enemy, { ammo: amount * tick, plan: secret.repeat(tick) });
      enemy.gun.mod = secret.repeat(tick);
      unseen.x += amount;
      state.time = tick >> 1;
      if (tick === 3) client.viewer.reset();
      return client.sync();
    });
  };
  const bytes = bytesFor("", 0);
  expect(bytes).toEqual([undefined, expect.any(Uint8Array), expect.any(Uint8Array)]);
  expect(bytesFor("the north gate", 80)).toEqual(bytes);
});

test("a field that becomes visible arrives though it stands still, and leaves with its ownership", () => {
  const { state, tracker, join } = world(State);
  const unit = present(state.players.set("bo", { ammo: 5, gun: { mod: "scope" } }).get("bo"));
  const clients = [join("ada"), join("bo")];
  const seen = () =>
    clients.map((client) => {
      client.sync();
      const { ammo, gun } = present(client.state.players.get("bo"));
      return `${ammo} ${gun.mod}`;
    });
  expect(seen()).toEqual(["undefined undefined", "5 scope"]);
  tracker.setOwner(unit, "ada");
  expect(seen()).toEqual(["5 scope", "undefined undefined"]);
  tracker.setOwner(unit.gun, "bo");
  expect(seen()).toEqual(["5 undefined", "undefined scope"]);
  tracker.setOwner(unit, undefined);
  expect(seen()).toEqual(["undefined undefined", "5 scope"]);
  expect(() => tracker.setOwner(state.players, "ada")).toThrow(failure("invalid-argument", "takes a struct"));
});

test("viewers who are due the same bytes get the same array", () => {
  const { state, join } = world(t.struct({ players: State.fields.players }));
  const ada = present(state.players.set("ada", {}).get("ada"));
  const clients = [join("ada"), join("bo"), join("cy")];
  ada.x = 1;
  expect(new Set(clients.map((client) => client.sync())).size).toBe(1);
  Object.assign(ada, { x: 2, ammo: 1 });
  const [forAda, forBo, forCy] = clients.map((client) => client.sync());
  expect(forBo).toBe(forCy);
  expect(forBo).not.toEqual(forAda);
});

describe("a view", () => {
  test("works like a Set, and its entities enter and leave the client", () => {
    const { state, tracker, join } = world(State);
    state.units.set("a", { x: 1 }).set("b", { x: 2 });
    const [a, b] = [...state.units.values()] as [object, object];
    const client = join();
    const { view } = client.viewer;
    view.add(a).add(a);
    expect([tracker.changed, view.size, view.has(a), view.has(b), view.delete(b)]).toEqual([
      true,
      1,
      true,
      false,
      false,
    ]);
    expect([...view][0]).toBe(a);
    client.sync();
    expect([...client.state.units.keys()]).toEqual(["a"]);
    view.clear();
    view.add(b);
    client.sync();
    expect([...client.state.units.keys()]).toEqual(["b"]);
  });

  test("loses entities that are removed, replaced, or go with their parent", () => {
    const { state, join } = world(State);
    state.units.set("a", {}).set("b", {});
    state.level = t.create(State.fields.level.inner, { crates: { c: {} } });
    const client = join();
    for (const entity of [...state.units.values(), ...state.level.crates.values()])
      client.viewer.view.add(entity);
    client.sync();
    state.units.delete("a");
    state.units.set("secret", {}).set("b", { x: 9 });
    state.level = undefined;
    client.sync();
    expect([client.viewer.view.size, client.state.units.size]).toEqual([0, 0]);
  });

  test("refuses what it cannot filter", () => {
    const { state, join } = world(State);
    const { view } = join().viewer;
    const foreign = world(State).state.units.set("a", {}).get("a");
    for (const entity of [state.players.set("a", {}).get("a"), t.create(Unit), foreign, {}, undefined]) {
      expect(() => view.add(entity as object)).toThrow(failure("invalid-argument", "{ view: true }"));
    }
  });

  test("of a removed viewer stays empty, and their patches end", () => {
    const { state, join } = world(State);
    const unit = present(state.units.set("a", {}).get("a"));
    const { viewer } = join();
    viewer.view.add(unit);
    viewer.remove();
    state.time++;
    expect([viewer.view.add(unit).size, viewer.patch()]).toEqual([0, undefined]);
  });
});
