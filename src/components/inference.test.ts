import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, expectTypeOf, test } from "vitest";
import { startGame } from "../entries/testing.ts";
import {
  defineAchievements,
  defineChat,
  defineComponent,
  defineContract,
  definePlace,
  defineSettings,
  defineStats,
  defineUnlocks,
  t,
} from "../script-api/server.ts";

const rules = defineSettings({
  rounds: t.uint8(),
  mode: t.enum(["duel", "teams"]),
  key: t.string().private(),
});
const scores = defineStats({ kills: t.uint16(), quest: t.string().owner() });
const feats = defineAchievements({ first: { title: "First" } });
const recipes = defineUnlocks(["bow", "bread"]);
const pot = defineComponent(defineContract({ state: t.struct({ coins: t.uint32() }) }), {
  name: "pot",
  setup: ({ state }) => ({ count: () => state.coins }),
});

test("one definition types both sides", async () => {
  const table = definePlace(defineContract({}), {
    components: [rules, scores, feats, recipes, defineChat(), pot],
    setup({ components }) {
      expectTypeOf(components.get(rules).get("mode")).toEqualTypeOf<"duel" | "teams">();
      components.get(rules).changed.on((change) => {
        if (change.name === "rounds") expectTypeOf(change.value).toEqualTypeOf<number>();
      });
      expectTypeOf(components.get(scores).of("ada")).toEqualTypeOf<{ kills: number; quest: string }>();
      expectTypeOf(components.get(feats).grant).parameter(1).toEqualTypeOf<"first">();
      expectTypeOf(components.get(pot).count()).toEqualTypeOf<number>();
    },
  });
  const game = await startGame({ places: { table } });
  const place = await game.until((await game.connect()).play());
  expectTypeOf(place.component(scores).mine?.quest).toEqualTypeOf<string | undefined>();
  expectTypeOf(place.component(recipes).list()).toEqualTypeOf<("bow" | "bread")[]>();
  expectTypeOf(place.component(pot).state?.coins).toEqualTypeOf<number | undefined>();
  // @ts-expect-error: a private setting does not exist for a client.
  expect(() => place.component(rules).get("key")).toThrow("There is no setting");
  await game.close();
});

test("a bundle holds only the components that it uses", async () => {
  const contents = 'export { defineUnlocks } from "../script-api/shared.ts";';
  const resolveDir = fileURLToPath(new URL(".", import.meta.url));
  const { outputFiles } = await build({ stdin: { contents, resolveDir }, bundle: true, write: false });
  expect(new Set(outputFiles[0]?.text.match(/define(Unlocks|Settings|Stats|Chat|Achievements)/g))).toEqual(
    new Set(["defineUnlocks"]),
  );
});
