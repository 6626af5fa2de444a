import path from "node:path";
import { expect, test } from "vitest";
import type { Files } from "../settings/test-support/temp-folder.ts";
import { tryScript } from "./index.ts";
import { buildLobby, twoPlaces } from "./test-support/games.ts";

const playhall = {
  definePlace() {
    throw new Error("setup must be a function");
  },
};

async function tryLobby(files: Files, validate: (definition: unknown) => void = () => {}) {
  const folder = twoPlaces(files);
  const problem = tryScript((await buildLobby(folder)).server, { playhall }, validate);
  return problem && { ...problem, file: path.relative(path.join(folder, "lobby"), problem.file) };
}

test("a script's timers are never started", async () => {
  const server = "const timer = setInterval(() => {}, 1).unref(); export default timer.constructor.name;";
  const seen: unknown[] = [];
  expect(
    await tryLobby({ "lobby/server.ts": server }, (definition) => seen.push(definition)),
  ).toBeUndefined();
  expect(seen).toEqual(["Object"]);
});

test("a throw inside Playhall is placed at the game's own line", async () => {
  const server = 'import { definePlace } from "playhall";\n\nexport default definePlace();';
  expect(await tryLobby({ "lobby/server.ts": server })).toMatchObject({
    file: "server.ts",
    line: 3,
    column: 16,
    message: "Loading the script failed: setup must be a function",
  });
});

test("a throw in an import is placed there", async () => {
  const files = {
    "lobby/server.ts": 'import "./shared.ts"; export default 1;',
    "lobby/shared.ts": "\nnull.x;",
  };
  expect(await tryLobby(files)).toMatchObject({ file: "shared.ts", line: 2 });
});

test("a default export that is refused is placed at its line", async () => {
  const problem = await tryLobby({ "lobby/server.ts": "const a = 1;\nexport default a;" }, () => {
    throw new Error("That is not a place.");
  });
  expect(problem).toMatchObject({ file: "server.ts", line: 2, message: "That is not a place." });
});

test.each([
  ['import { t } from "playhall"; t();', "t is not a function"],
  ['import { definePlace } from "playhall"; definePlace.now();', "definePlace.now is not a function"],
  ['import rules from "./rules.ts"; rules.apply();', "rules.apply is not a function"],
  ["const import_tax = {}; import_tax.pay();", "import_tax.pay is not a function"],
])("an error quotes %s as it was written", async (code, message) => {
  const files = { "lobby/server.ts": `${code} export default 1;`, "lobby/rules.ts": "export default {};" };
  expect((await tryLobby(files))?.message).toBe(`Loading the script failed: ${message}`);
});
