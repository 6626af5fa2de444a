import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../src/entries/client.node.ts";
import { spawnCli } from "./support/cli.ts";
import { mazeFolder, running, serverScript } from "./support/games.ts";

async function run(...args) {
  const cli = spawnCli(args);
  return { code: await cli.exited, output: cli.output() };
}

describe("serve", () => {
  test("runs any one place alone, where a teleport needs a fleet", async () => {
    const serve = await running(["serve", path.join(mazeFolder(), "vault")]);
    const ada = await serve.join();
    expect(ada.place.placeId).toBe("vault");
    await expect(ada.run("vault")).rejects.toMatchObject({ code: "needs-fleet" });
  });

  test("refuses a player past the limit, and follows a closed server with a fresh one", async () => {
    const serve = await running(["serve", path.join(mazeFolder(), "door")]);
    const [ada] = [await serve.join(), await serve.join()];
    await expect(serve.join()).rejects.toMatchObject({ code: "server-full" });
    const { id } = await ada.run("where");

    const [end] = await Promise.all([ada.client.disconnected.next(), ada.run("close")]);
    await ada.client.play("maze");

    expect(end.reason).toBe("closed");
    expect((await ada.run("where")).id).not.toBe(id);
    expect(await serve.stop()).toBe(0);
  });
});

test("dev reloads on save, and keeps the last good build through a broken one", async () => {
  const folder = mazeFolder();
  const save = (text) => writeFileSync(path.join(folder, "door/server.ts"), text);
  const dev = await running(["dev", folder]);
  const ada = await dev.join();

  save("export default (");
  await dev.waitFor(/server\.ts:1.*Not reloaded/s);
  save("throw new Error('at load'); export default 1;");
  await dev.waitFor(/at load.*Not reloaded/s);
  expect([ada.place.status, (await dev.join()).place.state.build]).toEqual(["connected", "first"]);

  save(serverScript("second"));
  expect(await ada.client.disconnected.next()).toMatchObject({ reason: "stopped" });
  expect((await ada.client.play()).state.build).toBe("second");
  expect(await dev.stop()).toBe(0);
});

describe("check", () => {
  test("passes a sound game, given as a whole or by one place", async () => {
    const folder = mazeFolder();
    for (const dir of [folder, path.join(folder, "vault")]) {
      expect(await run("check", dir)).toEqual({
        code: 0,
        output: expect.stringContaining("2 places (door, vault)"),
      });
    }
  });

  test("reports all of a game's problems at once", async () => {
    const folder = mazeFolder({
      "door/place.toml": 'maxPlayer = 2\n[game]\nid = "maze"\nplaces = ["door", "vault"]\n',
      "door/client.ts": 'import { definePlace } from "playhall";\nconsole.log(definePlace);\n',
      "vault/server.ts": "export default { setup() {} };\n",
    });
    const { code, output } = await run("check", folder);
    expect(code).toBe(1);
    expect(output).toMatch(/place\.toml:1.*maxPlayers/s);
    expect(output).toMatch(/client\.ts:1/);
    expect(output).toMatch(/server\.ts:1.*must export default definePlace/s);
    expect(output).toContain("Found 3 problems.");
  });

  test("fails a game that lacks a listed place", async () => {
    const folder = mazeFolder();
    rmSync(path.join(folder, "vault"), { recursive: true });
    expect(await run("check", folder)).toEqual({ code: 1, output: expect.stringContaining("vault") });
  });
});

test("a mistyped command or flag fails with a suggestion", async () => {
  expect(await run("flet", ".")).toEqual({ code: 1, output: expect.stringContaining("Did you mean fleet?") });
  expect(await run("fleet", ".", "--prot", "1")).toEqual({
    code: 1,
    output: expect.stringContaining("--port"),
  });
});

test("a client takes any usual spelling of the address, and says when nothing is there", async () => {
  const fleet = await running(["fleet", mazeFolder()]);
  const { host } = new URL(fleet.url);
  for (const url of [host, `ws://${host}`, `${fleet.url}/?from=link`, new URL(fleet.url)]) {
    expect((await (await connect(url)).games()).map(({ id }) => id)).toEqual(["maze"]);
  }
  await expect(connect("not a url")).rejects.toMatchObject({ code: "invalid-argument" });
  await expect(connect(`${fleet.url}/elsewhere`)).rejects.toThrow(
    /something else answered, with HTTP status 404/,
  );
  await fleet.stop();
  await expect(connect(fleet.url)).rejects.toMatchObject({
    code: "unreachable",
    message: expect.stringContaining(host),
  });
});
