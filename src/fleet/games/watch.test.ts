import { closeSync, openSync, renameSync, rmSync, writeSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Emitter } from "../../core/signal.ts";
import { tempFolder, writeFiles } from "../settings/test-support/temp-folder.ts";
import { type Watched, watchSources } from "./index.ts";
import { place, twoPlaces } from "./test-support/games.ts";

function watching(game: Watched, ignore: string[] = [], outputs: number[] = []) {
  const reports = new Emitter<[readonly string[]]>();
  const watcher = watchSources([game], { ignore, outputs, onChange: (paths) => reports.emit(paths) });
  onTestFinished(() => watcher.close());

  /** Does `change`, and gives every path reported up to the time that `awaited` is. */
  async function after(change: () => void, awaited: string): Promise<string[]> {
    const seen: string[] = [];
    change();
    while (!seen.includes(awaited)) seen.push(...(await reports.next()));
    return seen;
  }
  const afterWriting = (file: string) =>
    after(() => writeFiles(path.dirname(file), { [path.basename(file)]: "new" }), file);
  return { watcher, after, afterWriting };
}

test("sees each save of an editor that renames a new file over the old", async () => {
  const folder = twoPlaces();
  const file = path.join(folder, "lobby", "server.ts");
  const { after } = watching({ folder, sources: [file] });
  for (const text of ["first", "second"]) {
    const save = () => {
      writeFiles(folder, { "lobby/server.ts.tmp": text });
      renameSync(`${file}.tmp`, file);
    };
    expect(await after(save, file)).toContain(file);
  }
});

test("sees a new place, and then the files in it, also once it is replaced", async () => {
  const folder = twoPlaces();
  const shop = path.join(folder, "shop");
  const { after, afterWriting } = watching({ folder, sources: [] });
  for (const name of ["client.ts", "shared.ts"]) {
    await after(() => {
      rmSync(shop, { recursive: true, force: true });
      writeFiles(folder, place("shop", ""));
    }, shop);
    expect(await afterWriting(path.join(shop, name))).toContain(path.join(shop, name));
  }
});

test("passes over tools' folders, editors' litter and the neighbours of an outside source", async () => {
  const ignored = {
    ".playhall/db": "",
    ".git/index": "",
    "lobby/node_modules/a/index.js": "",
    "state/db": "",
  };
  const folder = twoPlaces(ignored);
  const outside = tempFolder({ "lib.ts": "" });
  const source = path.join(outside, "lib.ts");
  const { afterWriting } = watching({ folder, sources: [source] }, [path.join(folder, "state")]);

  writeFiles(folder, { ...ignored, "lobby/.server.ts.swp": "", "lobby/server.ts~": "" });
  writeFiles(outside, { "unrelated.ts": "" });
  const seen = await afterWriting(source);
  expect(seen.filter((file) => /playhall[\\/]db|index|state|swp|~$|unrelated/.test(file))).toEqual([]);
});

test("follows a new list", async () => {
  const [before, folder] = [twoPlaces(), twoPlaces()];
  const { watcher, afterWriting } = watching({ folder: before, sources: [] });
  watcher.update([{ folder, sources: [] }]);
  writeFiles(before, { "lobby/server.ts": "changed" });
  const seen = await afterWriting(path.join(folder, "cover.svg"));
  expect(seen.filter((file) => file.startsWith(before))).toEqual([]);
});

test("passes over logs and notes, but not one that is imported, nor other data", async () => {
  const folder = twoPlaces();
  const [rules, level] = [path.join(folder, "rules.md"), path.join(folder, "lobby", "level.txt")];
  const { after } = watching({ folder, sources: [rules] });
  const names = [
    "dev.log",
    "dev.log.1",
    "nohup.out",
    "NOTES.md",
    "lobby/TODO",
    "rules.md",
    "lobby/level.txt",
  ];
  const save = () => writeFiles(folder, Object.fromEntries(names.map((name) => [name, "new"])));
  expect(new Set(await after(save, level))).toEqual(new Set([rules, level]));
});

test("passes over the file that its own output goes to, whatever its name", async () => {
  const folder = twoPlaces();
  const output = openSync(path.join(folder, "output.json"), "w");
  onTestFinished(() => closeSync(output));
  const { afterWriting } = watching({ folder, sources: [] }, [], [output]);
  writeSync(output, "Reloaded\n");
  const level = path.join(folder, "level.json");
  expect(new Set(await afterWriting(level))).toEqual(new Set([level]));
});
