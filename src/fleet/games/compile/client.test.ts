import { symlinkSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { type Files, tempFolder, writeFiles } from "../../settings/test-support/temp-folder.ts";
import { type ClientBundle, loadGame } from "../index.ts";
import { buildLobby, gameOf, problemsIn, twoPlaces } from "../test-support/games.ts";

async function clientIn(folder: string): Promise<ClientBundle> {
  const { client } = await buildLobby(folder);
  if (!client) throw new Error("The lobby has no client.");
  return client;
}

const clientOf = (files: Files) => clientIn(twoPlaces(files));
const textOf = ({ files }: ClientBundle, name = "") => Buffer.from(files.get(name)?.body ?? []).toString();
const everything = (client: ClientBundle) =>
  [...client.files.keys()].map((name) => textOf(client, name)).join("\n");

describe("a client bundle", () => {
  test("leaves Playhall to the page, and maps back to its sources", async () => {
    const client = await clientOf({
      "arena/shared.ts": 'export { t } from "playhall/shared";',
      "lobby/client.ts": `import { connect } from "playhall/client"; import { t } from "../arena/shared.ts";
        await connect(t);`,
    });
    expect(client.files.get(client.script)?.contentType).toBe("text/javascript; charset=utf-8");
    expect(textOf(client, client.script)).toMatch(/from"playhall\/client".*from"playhall\/shared"/);
    const map = /sourceMappingURL=(.*)/.exec(textOf(client, client.script))?.[1];
    expect(JSON.parse(textOf(client, map)).sources).toEqual(["client.ts", "../arena/shared.ts"]);
  });

  test("is named by its content, wherever the game is kept", async () => {
    const nameOf = async (image: string) =>
      (await clientOf({ "lobby/client.ts": 'export { default } from "./a.png";', "lobby/a.png": image }))
        .script;
    expect(await nameOf("one")).toBe(await nameOf("one"));
    expect(await nameOf("one")).not.toBe(await nameOf("two"));
  });

  test("gives assets URLs beside the script, and style sheets that find theirs", async () => {
    const client = await clientOf({
      "lobby/client.ts": `import "./look.css"; import hero from "../art/Héro #1.PNG"; import hit from "./hit.ogg";
        export default [hero, hit];`,
      "lobby/look.css": '@font-face { src: url(./type.woff2) } a { mask: url("./icons.svg#star") }',
      "art/Héro #1.PNG": "hero",
      "lobby/hit.ogg": "hit",
      "lobby/type.woff2": "type",
      "lobby/icons.svg": "icons",
    });
    const served = tempFolder({ "package.json": '{ "type": "module" }' });
    writeFiles(served, Object.fromEntries([...client.files].map(([name, { body }]) => [name, body])));
    const urls: string[] = (await import(path.join(served, client.script))).default;
    const names = urls.map((url) => url.replace(`${pathToFileURL(served)}/`, ""));
    expect(names.map((name) => [client.files.get(name)?.contentType, textOf(client, name)])).toEqual([
      ["image/png", "hero"],
      ["audio/ogg", "hit"],
    ]);

    const references = [...textOf(client, client.styles[0]).matchAll(/url\("?\.\/([\w.-]+)(#\w+)?/g)];
    expect(references.map(([, name, fragment = ""]) => textOf(client, name) + fragment)).toEqual([
      "type",
      "icons#star",
    ]);
    for (const name of client.files.keys()) expect(name).toMatch(/^[\w.-]+$/);
  });

  test("holds no server code and no path of this machine", async () => {
    const elsewhere = tempFolder({ "private-folder/lib.cjs": "exports.lib = Math.random();" });
    const folder = twoPlaces({
      "tsconfig.json": '{ "compilerOptions": { "verbatimModuleSyntax": true } }',
      "lobby/server.ts": 'export type Score = number; export default "top secret";',
      "lobby/client.ts": `import type { Player } from "playhall"; import { type Server } from "playhall";
        import { type Score } from "./server.ts"; import { type Stats } from "node:fs";
        import { lib } from "./linked/lib.cjs"; import dep from "dep"; import a from "./a.png"; import "./a.css";
        console.log(lib, dep, a);`,
      "lobby/a.png": "png",
      "lobby/a.css": "a { background: url(a.png) }",
      "node_modules/dep/index.js": 'try { module.exports = require("fs"); } catch {}',
    });
    symlinkSync(path.join(elsewhere, "private-folder"), path.join(folder, "lobby", "linked"), "junction");
    expect(everything(await clientIn(folder))).not.toMatch(/top secret|playhall.{1,3}caf|private-folder/);
  });

  test("is left out when there is no client.ts, or none is wanted", async () => {
    const { places } = gameOf(
      await loadGame(twoPlaces({ "lobby/client.ts": "broken(" }), { clients: false }),
    );
    expect(places.map(({ client }) => client)).toEqual([undefined, undefined]);
  });
});

describe.each(["client.ts", "shared.ts"])("%s cannot bring into a client", (importer) => {
  test.each([
    ['import { definePlace } from "playhall"; definePlace();', '"playhall" is the server API'],
    ['export * from "playhall/testing";', '"playhall/testing" is not for browsers'],
    ['import("playhall");', '"playhall" is the server API'],
    ['import fs from "node:fs"; fs.statSync(".");', '"node:fs" is part of Node'],
    ['import "path";', '"path" is part of Node'],
    ['import "./server";', '"./server" is a server script'],
    ['import "../arena/server.js";', '"../arena/server.js" is a server script'],
    [
      'import text from "./server.ts" with { type: "text" }; alert(text);',
      '"./server.ts" is a server script',
    ],
    ['import("../arena/" + name + ".ts");', "This import would send a server script to the browser."],
  ])("%s", async (code, expected) => {
    const folder = twoPlaces({
      "lobby/client.ts": 'import "./shared.ts";',
      [`lobby/${importer}`]: `\n${code}`,
    });
    expect(await problemsIn(folder)).toEqual([expect.stringContaining(`lobby/${importer}:2 ${expected}`)]);
  });
});

test("a file that is merely named server.ts is not a server script", async () => {
  const files = { "lobby/client.ts": 'import "./ui/server.ts";', "lobby/ui/server.ts": 'alert("picker");' };
  expect(everything(await clientOf(files))).toContain("picker");
});

test("a problem's column counts characters", async () => {
  const { problems } = await loadGame(twoPlaces({ "lobby/client.ts": 'const é = "éé" +;' }));
  expect(problems).toMatchObject([{ line: 1, column: 17 }]);
});
