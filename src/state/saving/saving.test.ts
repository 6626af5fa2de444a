import { describe, expect, test } from "vitest";
import { loadStruct, type StructType, saveStruct, t, trackState, type Viewer } from "../index.ts";
import { failure, present, world } from "../test-support/client.ts";

const nobody = new Map<string, Viewer>();

function loaded<S extends StructType>(schema: S, text: string, migrate?: Parameters<typeof loadStruct>[3]) {
  const tracker = trackState(schema);
  const viewers = new Map([["ada", tracker.addViewer("ada")]]);
  loadStruct(tracker.state, JSON.parse(text), viewers, migrate);
  return {
    state: tracker.state,
    view: present(viewers.get("ada")).view,
    text: saveStruct(tracker.state, viewers),
  };
}

function saveOf(schema: StructType, values: object): string {
  return saveStruct(Object.assign(trackState(schema).state, values), nobody);
}

const Unit = t.struct({ x: t.fixed(0, 10, 1), plan: t.string().private() });
const Game = t.struct({
  units: t.map(Unit, { view: true }),
  log: t.list(t.optional(t.string())),
  loot: t.set(Unit),
  data: t.bytes(),
  boss: t.optional(Unit),
  limit: t.optional(t.uint8()).default(3),
  rules: t.optional(t.json()),
});

// Saves like this one are on disk, so every release must load it. Add to it, and never change it.
const firstFormat =
  '{"values":{"units":{"__proto__":{"x":0.1,"plan":"hide"},"7":{"x":0,"plan":""}},"log":["b",null],' +
  '"loot":[{"x":2,"plan":""}],"data":"Af8=","limit":null,"rules":null},"notes":[' +
  '{"at":["units"],"order":["__proto__","7"],"views":[["ada",["7"]]]},{"at":["units","7"],"owner":"bo"},' +
  '{"at":["log"],"serials":[[1,2]],"nextSerial":3,"absent":[1]},{"at":["loot"],"serials":[[1,1]],"nextSerial":2},' +
  '{"at":[],"bytes":["data"],"absent":["limit"]}]}';

describe("a save", () => {
  test("is the values, and notes of what JSON cannot say", () => {
    const { tracker, state, join } = world(Game);
    const { viewer } = join("ada");
    state.units.set("__proto__", { x: 0.1, plan: "hide" }).set("7", {});
    viewer.view.add(present(state.units.get("7")));
    tracker.setOwner(present(state.units.get("7")), "bo");
    state.log.push("a", "b", undefined);
    state.log.shift();
    state.loot.add({ x: 1 }).clear();
    state.loot.add({ x: 2 });
    Object.assign(state, { data: Uint8Array.of(1, 255), limit: undefined, rules: null });
    expect(saveStruct(state, new Map([["ada", viewer]]))).toBe(firstFormat);
  });

  test("in the first format loads exactly", () => {
    const { state, view, text } = loaded(Game, firstFormat);
    expect([...state.units.keys()]).toEqual(["__proto__", "7"]);
    expect([state.limit, state.rules, state.data]).toEqual([undefined, null, Uint8Array.of(1, 255)]);
    expect(view.has(present(state.units.get("7")))).toBe(true);
    expect(text).toBe(firstFormat);
  });

  test("of ordinary values has no notes", () => {
    const Plain = t.struct({ scores: t.map(t.uint8()), log: t.list(t.string()) });
    expect(saveOf(Plain, { scores: { 2: 1, 10: 2, ada: 3 }, log: ['"é"\n'] })).toBe(
      '{"values":{"scores":{"2":1,"10":2,"ada":3},"log":["\\"é\\"\\n"]}}',
    );
  });

  test("holds long bytes", () => {
    const data = Uint8Array.from({ length: 300_000 }, (_, index) => index * 7);
    expect(Buffer.compare(loaded(Game, saveOf(Game, { data })).state.data, data)).toBe(0);
  });

  test("loads into a struct deep in another state, and is not changed by that", () => {
    const { state } = trackState(t.struct({ games: t.list(Game) }));
    state.games.push({});
    const saved: unknown = JSON.parse(firstFormat);
    loadStruct(present(state.games[0]), saved, nobody);
    expect(t.plain(state).games[0]).toEqual(t.plain(loaded(Game, firstFormat).state));
    expect(saved).toEqual(JSON.parse(firstFormat));
  });

  test("is due when a viewer with a view is removed", () => {
    const { tracker, state, join } = world(Game);
    const { viewer } = join();
    viewer.view.add(present(state.units.set("a", {}).get("a")));
    tracker.commit();
    viewer.remove();
    expect(tracker.changed).toBe(true);
  });
});

describe("loading into another schema", () => {
  const withUnits = (fields: Parameters<typeof t.struct>[0]) => t.struct({ units: t.list(t.struct(fields)) });
  const old = saveOf(withUnits({ hp: t.uint16(), pose: t.enum(["idle", "run"]) }), {
    units: [{ hp: 300, pose: "run" }],
  });

  test("gives added fields their defaults and drops removed ones, at any depth", () => {
    const { state } = loaded(withUnits({ hp: t.uint16(), mana: t.uint8().default(5) }), old);
    expect(t.plain(state)).toEqual({ units: [{ hp: 300, mana: 5 }] });
  });

  test.each([
    ["state.units[0].hp must be text, not 300", { hp: t.string() }],
    ["state.units[0].hp must be a whole number from 0 to 255", { hp: t.uint8() }],
    ['state.units[0].pose must be one of "idle", "walk"', { pose: t.enum(["idle", "walk"]) }],
  ])("throws that %s, and changes nothing", (message, fields) => {
    const tracker = trackState(withUnits(fields));
    expect(() => loadStruct(tracker.state, JSON.parse(old), nobody)).toThrow(
      failure("invalid-value", message),
    );
    expect(tracker.changed).toBe(false);
  });

  test("does not take bytes for text", () => {
    expect(() => loaded(t.struct({ data: t.string() }), firstFormat)).toThrow("state.data must be text");
  });

  test("gives migrate plain data, and keeps the notes whose paths are left", () => {
    const { state, view, text } = loaded(Game, firstFormat, (plain) => {
      expect(plain).toMatchObject({ log: ["b", undefined], data: Uint8Array.of(1, 255), limit: undefined });
      return { units: { 1: {}, 7: { x: 5 } }, log: ["x", "y", "z"] };
    });
    expect([...state.units.keys()]).toEqual(["7", "1"]);
    expect(Array.from(view, t.plain)).toEqual([{ x: 5, plan: "" }]);
    expect(text).toContain(
      '{"at":["units","7"],"owner":"bo"},{"at":["log"],"serials":[[1,3]],"nextSerial":4}',
    );
  });

  test("drops notes that no longer apply", () => {
    const Changed = t.struct({ units: t.map(Unit), log: t.json(), loot: t.set(t.string()) });
    const { text } = loaded(Changed, firstFormat, () => ({ units: { 7: {} }, log: [1], loot: ["a"] }));
    expect(JSON.parse(text).notes).toEqual([{ at: ["units", "7"], owner: "bo" }]);
  });

  test.each(["null", "{}", '{"values":{},"notes":[1]}', '{"values":{},"notes":[{"at":["__proto__"]}]}'])(
    "refuses %s as damaged",
    (text) => expect(() => loaded(Game, text)).toThrow(failure("bad-data", "damaged")),
  );
});
