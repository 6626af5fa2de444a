import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { spawnCli, tempFolder } from "../support/cli.ts";
import { eventually, press, runPlayhall, screenshot, shows, useChromium } from "./support/fixtures.ts";
import { tallyClient, tallyGame, tallyServer } from "./support/tally-game.ts";

const openBrowser = useChromium();

const stateOn = (page: Page) =>
  eventually(async () => JSON.parse((await page.locator("output").textContent()) ?? ""));

test("under dev a new script and a new schema reach a page of a durable place, and its seat never ends", async () => {
  const folder = tempFolder(tallyGame);
  const save = (name: string, text: string): void => writeFileSync(path.join(folder, name), text);
  const { url } = await runPlayhall("dev", folder);
  const { page } = await openBrowser();
  await page.goto(`${url}/games/tally`);
  await press(page, "add");
  await stateOn(page).toEqual({ count: 1, joins: 1, leaves: 0 });

  save("client.ts", tallyClient("Second"));
  await shows(page, "Second");
  await press(page, "add");
  await stateOn(page).toEqual({ count: 2, joins: 1, leaves: 0 });

  // The same script runs again, because what it watched is no longer the state.
  save("server.ts", tallyServer("motto: t.string().default('Onward')"));
  await shows(page, "Onward");
  await press(page, "add");
  await stateOn(page).toEqual({ count: 3, joins: 1, leaves: 0, motto: "Onward" });

  // A broken script costs no seat either, and a pause outlasts the deploys.
  await press(page, "pause");
  await shows(page, "Paused");
  save("client.ts", 'export default () => { throw new Error("Oops") };');
  await shows(page, "Oops");
  save("client.ts", tallyClient("Third"));
  await shows(page, "Third");
  await shows(page, "Paused");
  await screenshot(page, "paused");
  await press(page, "resume");
  await page.getByText("Paused").waitFor({ state: "detached" });

  await stateOn(page).toMatchObject({ count: 3, joins: 1, leaves: 0 });
  expect(await page.evaluate("places.size")).toBe(1);
  expect(await page.evaluate("visits.join(', ')")).toBe(
    "First began, First ended, Second began, Second ended, Second began, Second ended, Third began",
  );
});

test("a server that stays on an old build gets that build's script", async () => {
  const folder = tempFolder({ ...tallyGame, "server.ts": tallyServer().replace(/durable: .*/, "") });
  const data = tempFolder();
  const { url } = await runPlayhall("fleet", folder, "--data", data);
  const [early, late] = [await openBrowser(), await openBrowser()];
  await early.page.goto(`${url}/games/tally`);
  await shows(early.page, "First");

  writeFileSync(path.join(folder, "client.ts"), tallyClient("Second"));
  const deploy = spawnCli(["deploy", "--data", data]);
  expect(await deploy.exited, deploy.output()).toBe(0);

  await Promise.all([early.page.reload(), late.page.goto(`${url}/games/tally`)]);
  const headings = [early, late].map(({ page }) => page.locator(".ph-stage h1").textContent());
  expect(await Promise.all(headings)).toEqual(["First", "Second"]);
});
