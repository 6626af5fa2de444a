// Ways in which state goes wrong in game backends, and the sizes at which it does.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { limits } from "../core/limits.ts";
import { type StructType, t, watch } from "./index.ts";
import type { Properties } from "./schema/layout.ts";
import { codecs, present, world } from "./test-support/client.ts";

const Entity = t.struct({ x: t.fixed(0, 4096, 0.25), name: t.string(), ammo: t.uint8().owner() });
const State = t.struct({
  numbers: t.list(t.int32()),
  queue: t.list(Entity),
  entities: t.map(Entity, { owner: "key" }),
});

function memoryInUse(): number {
  setFlagsFromString("--expose-gc");
  // Buffers are freed in the background, and the second collection waits for that.
  runInNewContext("gc(); gc()");
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

describe.each(codecs)("with the %s codec", (codec) => {
  test("five pushes, two pops, a push and an insertion in one tick give what an array gives", () => {
    const { state, join } = world(State, codec);
    const clients = [join("ada"), join("bo")];
    for (const number of [1, 2, 3, 4, 5]) state.numbers.push(number);
    state.numbers.pop();
    state.numbers.pop();
    state.numbers.push(6);
    state.numbers.unshift(0);
    for (const client of clients) {
      client.sync();
      expect(client.state.numbers).toEqual([0, 1, 2, 3, 6]);
    }
  });

  test("removing the first of three objects reports it and its index, and the others stay themselves", () => {
    const { state, join } = world(State, codec);
    state.queue.push({ name: "a" }, { name: "b" }, { name: "c" });
    const client = join();
    const before = [...client.state.queue];
    const removals: number[][] = [];
    watch(client.state.queue).removed.on((item, index) => removals.push([before.indexOf(item), index]));
    state.queue.shift();
    client.sync();
    expect(removals).toEqual([[0, 0]]);
    expect(client.state.queue.map((item) => before.indexOf(item))).toEqual([1, 2]);
  });

  test("a reused slot is never taken for its former owner", () => {
    const { state, join } = world(State, codec);
    const leaver = present(state.entities.set("ada", { name: "Ada", ammo: 3 }).get("ada"));
    const client = join("ada");
    const mirrored = client.state.entities.get("ada");
    leaver.x = 5;
    state.entities.delete("ada");
    state.entities.set("bo", { name: "Bo", ammo: 9 });
    leaver.x = 6;
    client.sync();
    expect([...client.state.entities]).toEqual([["bo", { x: 0, name: "Bo" }]]);
    expect(mirrored).toEqual({ x: 0, name: "Ada", ammo: 3 });
  });

  test("a client that stalls among 6,000 moving entities catches up, and memory does not grow meanwhile", () => {
    const { state, join } = world(State, codec);
    for (let id = 0; id < 6000; id++) state.entities.set(`e${id}`, { x: id % 2000 });
    const [reader, stalled] = [join("ada"), join("bo")];
    let tick = 0;
    const play = (ticks: number) => {
      for (const end = tick + ticks; tick < end; tick++) {
        for (const entity of state.entities.values()) entity.x += 1;
        state.entities.delete(`e${tick}`);
        state.entities.set(`e${tick + 6000}`, {});
        reader.sync();
      }
    };
    play(20);
    const before = memoryInUse();
    play(300);
    // A queue of the skipped patches alone would be over 2 MB.
    expect(memoryInUse() - before).toBeLessThan(1_000_000);
    stalled.sync();
    const positions = ({ entities }: typeof reader.state) =>
      Array.from(entities, ([key, { x }]) => `${key} ${x}`);
    expect(positions(stalled.state)).toEqual(positions(state));
    expect(positions(reader.state)).toEqual(positions(state));
  });

  test("a world of 2,000 entities with an owner-only field arrives intact", () => {
    const { state, join } = world(State, codec);
    for (let id = 0; id < 2000; id++) state.entities.set(`p${id}`, { x: id, name: `Player ${id}`, ammo: 7 });
    expect([...join("p1234").state.entities.values()]).toEqual(
      Array.from({ length: 2000 }, (_, id) => ({
        x: id,
        name: `Player ${id}`,
        ammo: id === 1234 ? 7 : undefined,
      })),
    );
  });

  test("a patch's bytes are never written again", () => {
    const { state, join } = world(State, codec);
    const client = join();
    const sent = Array.from({ length: 400 }, (_, tick) => {
      state.entities.set("bo", { name: "x".repeat(tick === 200 ? 300_000 : tick), ammo: tick % 256 });
      const patch = present(client.sync());
      return { patch, copy: patch.slice() };
    });
    expect(sent.filter(({ patch, copy }) => Buffer.compare(patch, copy) !== 0)).toEqual([]);
  });

  test("the widest struct works", () => {
    const names = Array.from({ length: limits.fieldsPerStruct }, (_, index) => `f${index}`);
    const { state, join } = world(
      t.struct(Object.fromEntries(names.map((name) => [name, t.int32()]))),
      codec,
    );
    const [steady, late] = [join("ada"), join("bo")];
    for (const stride of [1, 23, 4095]) {
      for (let index = 0; index < names.length; index += stride) state[`f${index}`] = index * stride - 9;
      steady.sync();
    }
    late.sync();
    for (const client of [steady, late]) expect(JSON.stringify(client.state)).toBe(JSON.stringify(state));
  });

  test("the deepest nesting works", () => {
    let Deep: StructType = t.struct({ value: t.uint8() });
    while (Deep.depth < limits.schemaDepth) Deep = t.struct({ inner: Deep });
    const innermost = (struct: Properties): Properties =>
      struct.inner ? innermost(struct.inner as Properties) : struct;
    const { state, join } = world(Deep, codec);
    const client = join();
    innermost(state).value = 9;
    client.sync();
    expect(innermost(client.state)).toEqual({ value: 9 });
  });

  test("a push and a shift on a long shuffled list cost a few bytes", () => {
    const { state, join } = world(State, codec);
    state.numbers = Array.from({ length: 5000 }, (_, index) => (index * 7919) % 5000);
    state.numbers.sort((a, b) => a - b);
    const client = join();
    state.numbers.push(present(state.numbers.shift()));
    expect(client.sync()?.length).toBeLessThan(24);
    expect(client.state.numbers).toEqual([...state.numbers]);
  });
});
