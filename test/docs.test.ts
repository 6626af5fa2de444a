import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { errorCodes } from "../src/core/errors.ts";
import { limits } from "../src/core/limits.ts";
import { connect } from "../src/entries/client.node.ts";
import { settingOptions } from "../src/fleet/settings/index.ts";
import { tempFolder } from "./support/cli.ts";
import { running } from "./support/games.ts";

const root = new URL("../", import.meta.url);
const read = (file) => readFileSync(new URL(file, root), "utf8");

test("the docs state every limit as the code does", () => {
  const units = { KB: 2 ** 10, MB: 2 ** 20 };
  const rows = read("docs/limits.md").matchAll(/^\| `(\w+)` \| ([\d,.]+)(?: (KB|MB))? \|/gm);
  const stated = Array.from(rows, ([, name, figure, unit]) => [
    name,
    figure.replaceAll(",", "") * (units[unit] ?? 1),
  ]);
  expect(Object.fromEntries(stated)).toEqual(limits);
});

test("the docs list every error code and every setting", () => {
  const codes = Array.from(read("docs/errors.md").matchAll(/^\| `([\w-]+)` \|/gm), ([, code]) => code);
  expect(codes).toEqual(errorCodes.toSorted());
  for (const { variable } of settingOptions) expect(read("docs/running.md")).toContain(variable);
});

test("every link between pages leads somewhere", () => {
  const pages = ["README.md", ...readdirSync(new URL("docs", root)).map((name) => `docs/${name}`)];
  const links = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) =>
      Array.from(read(page).matchAll(/\]\((?!http)([^)#]+)/g), ([, to]) => new URL(to, new URL(page, root))),
    );
  expect(links.length).toBeGreaterThan(20);
  expect(links.filter((link) => !existsSync(link)).map(String)).toEqual([]);
});

test("the README's game runs as it is printed", async () => {
  const blocks = read("README.md").matchAll(/```\w+\n(?:#|\/\/) clicker\/(\S+)\n(.*?)```/gs);
  const { url } = await running([
    "dev",
    tempFolder(Object.fromEntries(Array.from(blocks, ([, name, text]) => [name, text]))),
  ]);
  const client = await connect(url, { name: "Ada" });
  const place = await client.play("clicker");
  await place.ask("click");
  expect(read("README.md")).toContain(`// ${JSON.stringify(place.state)}`);
  await client.close();
});
