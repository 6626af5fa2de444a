import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { hasCode } from "../../core/errors.ts";
import { createMirror, describeSchema, t } from "../index.ts";
import { codecs, failure, present, world } from "../test-support/client.ts";
import { Dice } from "../test-support/dice.ts";
import { comparable } from "../test-support/model.ts";

const State = t.struct({ x: t.fixed(0, 4096, 0.01), log: t.list(t.string()) });

afterEach(() => vi.unstubAllGlobals());

test.each(codecs)("a damaged patch gives bad-data at worst, and a snapshot mends it (%s)", (codec) => {
  let refusals = 0;
  const damageAndMend = (seed: number): void => {
    const dice = new Dice(seed);
    const schema = dice.struct(3);
    const { state, join } = world(schema, codec);
    const client = join();
    for (let round = 0; round < 8; round++) {
      Object.assign(state, dice.value(schema));
      if (dice.chance(0.3)) client.viewer.reset();
      const bytes = [...(client.viewer.patch() ?? [])];
      bytes.splice(dice.below(bytes.length), dice.below(3), ...dice.some(2, () => dice.below(256)));
      try {
        client.mirror.apply(Uint8Array.from(bytes));
      } catch (thrown) {
        if (!hasCode(thrown, "bad-data")) throw thrown;
        refusals++;
      }
      client.reconnect();
      expect(comparable(schema, client.state, "client")).toEqual(comparable(schema, join().state, "client"));
    }
  };
  fc.assert(fc.property(fc.noBias(fc.integer()), damageAndMend), { seed: 1, numRuns: 200 });
  expect(refusals).toBeGreaterThan(500);
});

test("a patch that is cut short, padded or out of turn is refused", () => {
  const { state, join } = world(State);
  const client = join();
  state.log.push("hello");
  const change = present(client.sync());
  client.viewer.reset();
  const snapshot = present(client.sync());
  const apply = (patch: Uint8Array) => () => createMirror(describeSchema(State)).apply(patch);
  for (let length = 0; length < snapshot.length; length++) {
    expect(apply(snapshot.subarray(0, length))).toThrow(failure("bad-data", "cannot be read"));
  }
  expect(apply(Uint8Array.of(...snapshot, 0))).toThrow(failure("bad-data", "after its end"));
  expect(apply(change)).toThrow(failure("bad-data", "a snapshot must come first"));
});

test("a game that writes to its mirror is put right by the next change", () => {
  const { state, join } = world(State);
  const client = join();
  Object.assign(client.state, { x: 99 });
  state.x = 1;
  client.sync();
  expect(client.state.x).toBe(1);
});

test("where new Function is forbidden, the interpreter takes over", () => {
  vi.stubGlobal("Function", function forbidden() {
    throw new EvalError("Refused by the page's Content Security Policy");
  });
  const { state, join } = world(State.extend({}));
  state.x = 2;
  expect(join().state.x).toBe(2);
  expect(() => createMirror(describeSchema(State), { codec: "generated" })).toThrow(
    failure("invalid-argument", "forbidden"),
  );
});

test("a client's bundle holds none of the server's tracking or encoding", async () => {
  const { metafile } = await build({
    stdin: {
      contents: 'export { createMirror, t, watch } from "../index.ts";',
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    format: "esm",
    metafile: true,
    write: false,
  });
  const bundled = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.keys(inputs));
  expect(bundled).toContainEqual(expect.stringContaining("bit-reader"));
  expect(bundled.filter((path) => /tracking|saving|bit-writer/.test(path))).toEqual([]);
});
