import { expect, test } from "vitest";
import { t, watch } from "../index.ts";
import { failure, present, world } from "../test-support/client.ts";

const Unit = t.struct({ hp: t.uint8(), name: t.string(), data: t.bytes(), notes: t.json() });
const State = t.struct({
  units: t.map(Unit),
  queue: t.list(Unit),
  scores: t.map(t.int32()),
  round: t.uint8(),
});

function watched() {
  const { state, join } = world(State);
  const unit = present(state.units.set("a", { hp: 9, data: Uint8Array.of(1), notes: { a: 1 } }).get("a"));
  const client = join();
  const heard: unknown[][] = [];
  const hear =
    (name: string) =>
    (...args: unknown[]) =>
      heard.push([name, ...args.filter((argument) => typeof argument !== "object")]);
  return { state, unit, client, mirrored: present(client.state.units.get("a")), heard, hear };
}

test("field, changed and itemField each fire once for a patch", () => {
  const { unit, client, mirrored, heard, hear } = watched();
  watch(mirrored).field("hp").on(hear("hp"));
  watch(mirrored).changed.on(hear("changed"));
  watch(client.state.units).itemField("hp").on(hear("any hp"));
  watch(client.state.units).changed.on(hear("units"));
  Object.assign(unit, { hp: 4, name: "Ada" });
  client.sync();
  expect(heard).toEqual([["any hp", 4, 9, "a"], ["hp", 4, 9], ["changed"]]);
});

test("a collection tells of each item, then that it changed", () => {
  const { state, client, heard, hear } = watched();
  state.scores.set("a", 1).set("b", 2);
  client.sync();
  for (const name of ["added", "removed", "replaced", "changed"] as const)
    watch(client.state.scores)[name].on(hear(name));
  state.scores.set("a", 5).set("c", 3).delete("b");
  client.sync();
  expect(heard).toEqual([["removed", 2, "b"], ["replaced", 5, "a", 1], ["added", 3, "c"], ["changed"]]);
});

test("callbacks see the whole patch, and one that throws harms nothing", () => {
  const { state, client, heard, hear } = watched();
  const fault = new Error("in a callback");
  watch(client.state)
    .field("round")
    .on(() => {
      hear("scores")(client.state.scores.size);
      throw fault;
    });
  watch(client.state.scores).added.on(hear("added"));
  state.round++;
  state.scores.set("a", 1);
  client.sync();
  expect(heard).toEqual([
    ["scores", 1],
    ["added", 1, "a"],
  ]);
  expect(client.errors).toEqual([fault]);
});

test("each gives every item exactly once, even when it starts inside a callback", () => {
  const { state, client, heard, hear } = watched();
  const units = watch(client.state.units);
  let stop = (): void => {};
  watch(client.state).changed.on(() => {
    stop = units.each(hear("each"));
  });
  state.round++;
  for (const key of ["b", "c"]) {
    state.units.set(key, {});
    client.sync();
  }
  stop();
  state.units.set("d", {});
  client.sync();
  expect(heard.map(([, key]) => key)).toEqual(["a", "b", "c"]);
});

test("a snapshot after a reconnect keeps every object, and tells only of real differences", () => {
  const { state, unit, client, mirrored, heard, hear } = watched();
  state.queue.push({ name: "first" }, { name: "second" });
  client.sync();
  const { units, queue } = client.state;
  const second = queue[1];
  for (const node of [client.state, mirrored]) watch(node).changed.on(hear("struct"));
  watch(units).changed.on(hear("units"));
  watch(queue).changed.on(hear("queue"));
  client.reconnect();
  expect(heard).toEqual([]);

  unit.hp = 1;
  state.queue.shift();
  client.reconnect();
  expect(heard).toEqual([["struct"], ["queue"]]);
  expect([client.state.units === units, units.get("a") === mirrored, queue[0] === second]).toEqual([
    true,
    true,
    true,
  ]);
  expect(mirrored.hp).toBe(1);
});

test("watch refuses what is not part of a client's state", () => {
  const { state, mirrored } = watched();
  for (const value of [state, { ...mirrored }, undefined]) {
    expect(() => watch(value as object)).toThrow(failure("invalid-argument", "a client's state"));
  }
});

test("itemField takes only a field that an item can have", () => {
  const Box = t.struct({ kind: t.literal("box"), side: t.uint8() });
  const Shape = t.union("kind", [t.struct({ kind: t.literal("dot") }), Box]);
  const Lists = t.struct({ boxes: t.map(Box), shapes: t.list(t.optional(Shape)), log: t.list(t.string()) });
  const { boxes, shapes, log } = world(Lists).join().state;
  for (const watcher of [watch(boxes), watch(shapes)]) {
    expect(() => watcher.itemField("zz" as never)).toThrow('no field "zz" to watch; there are kind, side');
  }
  expect(() => watch(shapes).itemField("side")).not.toThrow();
  expect(() => watch(log).itemField("length" as never)).toThrow("there are none");
});
