import type { StandardSchemaV1 } from "@standard-schema/spec";
import { expect, expectTypeOf, test } from "vitest";
import {
  type FieldType,
  type Infer,
  type Mirrored,
  type Plain,
  type StructType,
  t,
  watch,
} from "../index.ts";
import { world } from "../test-support/client.ts";

const Fighter = t.struct({
  x: t.fixed(0, 10, 1),
  hp: t.uint8().default(100),
  pose: t.enum(["idle", "run"]),
  ammo: t.uint8().owner(),
  secret: t.optional(t.string().private()),
});
const Thing = t.union("kind", [
  t.struct({ kind: t.literal("box"), mass: t.uint8() }),
  t.struct({ kind: t.literal("door"), open: t.bool() }),
]);
const State = t.struct({
  fighters: t.map(Fighter),
  things: t.list(Thing),
  log: t.list(t.string()),
  boss: t.optional(Fighter),
});
type Pose = "idle" | "run";

test("each side sees its own fields", () => {
  expectTypeOf<Infer<typeof Fighter>>().toEqualTypeOf<{
    x: number;
    hp: number;
    pose: Pose;
    ammo: number;
    secret?: string | undefined;
  }>();
  expectTypeOf<Mirrored<typeof Fighter>>().toEqualTypeOf<{
    readonly x: number;
    readonly hp: number;
    readonly pose: Pose;
    readonly ammo?: number | undefined;
  }>();
  expectTypeOf<Plain<typeof Fighter>>().toEqualTypeOf<{ x: number; hp: number; pose: Pose; ammo: number }>();
  expectTypeOf<Plain<typeof State>["fighters"]>().toEqualTypeOf<Record<string, Plain<typeof Fighter>>>();
});

test("every type is a FieldType and a Standard Schema", () => {
  expectTypeOf(State).toExtend<StructType>();
  expectTypeOf(Thing).toExtend<FieldType>();
  expectTypeOf(t.set(t.string()).owner()).toExtend<StandardSchemaV1>();
  expectTypeOf<StandardSchemaV1.InferOutput<typeof Fighter>>().toEqualTypeOf<Plain<typeof Fighter>>();
  expectTypeOf<{ x: 1; pose: "run"; ammo: 2 }>().toExtend<StandardSchemaV1.InferInput<typeof Fighter>>();
  expectTypeOf<{ x: 1 }>().not.toExtend<StandardSchemaV1.InferInput<typeof Fighter>>();
});

test("the compiler takes what the state takes", () => {
  const { state, join } = world(State);
  state.fighters = new Map();
  state.fighters.set("ada", { x: 1 });
  state.things.push({ kind: "door" });
  state.things = state.things.filter((thing) => thing.kind === "door" && !thing.open);
  state.log = [];
  state.boss = t.create(Fighter, { pose: "run" });
  state.boss = undefined;
  // @ts-expect-error: not a pose
  expect(() => state.fighters.set("bo", { pose: "fly" })).toThrow();
  // @ts-expect-error: a variant needs its tag
  expect(() => state.things.push({ mass: 1 })).toThrow();

  const mirrored = join().state;
  expectTypeOf(mirrored.log).toEqualTypeOf<readonly string[]>();
  expectTypeOf(watch(mirrored.fighters).added.next).returns.resolves.toEqualTypeOf<
    Mirrored<typeof Fighter>
  >();
  watch(mirrored.things)
    .itemField("open")
    .on((_thing, open, _previous, index) =>
      expectTypeOf([open, index] as const).toEqualTypeOf<readonly [boolean, number]>(),
    );
  // @ts-expect-error: private fields cannot be watched
  expect(() => watch(mirrored.fighters.get("ada") as Mirrored<typeof Fighter>).field("secret")).toThrow();
});
