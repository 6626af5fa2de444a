import { rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect } from "../src/entries/client.node.ts";
import { spawnCli, tempFolder } from "./support/cli.ts";
import { mazeFolder, running } from "./support/games.ts";

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("players are spread over worker processes, and a teleport crosses between them", async () => {
  const fleet = await running(["fleet", mazeFolder()]);
  const [ada, bo] = [await fleet.join(), await fleet.join({ name: "Bo" })];
  const door = await ada.run("where");
  expect(await bo.run("where")).toEqual(door);
  expect([...bo.place.state.names.values()]).toEqual(["Ada", "Bo"]);

  const [vault] = await Promise.all([ada.client.moved.next(), ada.run("vault")]);

  const there = await ada.run("where");
  expect([vault.placeId, vault.state.note, vault.transport]).toEqual([
    "vault",
    { key: "brass" },
    "websocket",
  ]);
  expect(new Set([door.pid, there.pid, fleet.process.pid]).size).toBe(3);
  expect([door.parent, there.parent]).toEqual([fleet.process.pid, fleet.process.pid]);
});

test("a throw is logged with its TypeScript line, in a handler or outside one, and play goes on", async () => {
  const fleet = await running(["fleet", mazeFolder()]);
  const ada = await fleet.join();
  const before = await ada.run("where");

  await expect(ada.run("throw")).rejects.toMatchObject({ code: "handler-failed" });
  await fleet.waitFor(/kaboom.*explode\.ts:4:9.*server\.ts:20:.*The handler of \\"run\\" threw/);
  await ada.run("forget");
  await fleet.waitFor(/kaboom.*explode\.ts:4:9.*A script threw/);

  expect(await ada.run("where")).toEqual(before);
});

test.each(["SIGTERM", "SIGINT"])(
  "%s runs onClose with players connected, tells them, and exits 0",
  async (signal) => {
    const fleet = await running(["fleet", mazeFolder()]);
    const ada = await fleet.join();
    const { id, pid } = await ada.run("where");
    const heard = [];
    ada.place.on("said", (text) => heard.push(text));
    const ended = ada.client.disconnected.next();

    // A terminal signals the workers too.
    process.kill(pid, signal);
    expect(await fleet.stop(signal)).toBe(0);

    expect([heard, (await ended).reason]).toEqual([["closing with 1"], "stopped"]);
    expect(fleet.output()).toContain(`saved ${id}`);
    expect(isRunning(pid)).toBe(false);
  },
);

test("a killed worker costs only its own servers, and is replaced", async () => {
  const fleet = await running(["fleet", mazeFolder()]);
  const [ada, , cy] = [await fleet.join(), await fleet.join(), await fleet.join()];
  const [doomed, spared] = [await ada.run("where"), await cy.run("where")];

  process.kill(doomed.pid, "SIGKILL");

  expect(await ada.client.disconnected.next()).toMatchObject({ reason: "lost" });
  await fleet.waitFor(/A worker was lost/);
  await ada.client.play();
  expect([await ada.run("where"), await cy.run("where")]).toEqual([spared, spared]);
});

test("with one worker, Play waits for its replacement", async () => {
  const fleet = await running(["fleet", mazeFolder(), "--workers", "1"]);
  const ada = await fleet.join();
  const { pid } = await ada.run("where");
  process.kill(pid, "SIGKILL");
  await fleet.waitFor(/A worker was lost/);
  expect((await (await fleet.join()).run("where")).pid).not.toBe(pid);
});

test("after SIGKILL no worker lives on, and the same data folder still knows its players", async () => {
  const [folder, data] = [mazeFolder(), tempFolder()];
  const first = await running(["fleet", folder, "--data", data]);
  const ada = await first.join();
  const { id } = await ada.run("where");
  const rival = spawnCli(["fleet", folder, "--data", data]);
  expect([await rival.exited, rival.output()]).toEqual([
    1,
    expect.stringContaining("another Playhall is running"),
  ]);

  // This resolves only when the workers, which share its output, have ended too.
  await first.stop("SIGKILL");
  const second = await running(["fleet", folder], { env: { PLAYHALL_DATA: data } });
  const again = await second.join({ token: ada.client.token });

  expect(again.client.playerId).toBe(ada.client.playerId);
  expect((await again.run("where")).id).not.toBe(id);
});

test("settings come from flags, variables and fleet.toml", async () => {
  const cwd = tempFolder({ "fleet.toml": "maxServers = 50\nemptyTimeout = 0\n" });
  const fleet = await running(["fleet", mazeFolder(), "--max-servers", "1"], { cwd });
  const ada = await fleet.join();
  await expect(ada.run("vault")).rejects.toMatchObject({ code: "fleet-full" });
  const { id } = await ada.run("where");
  await ada.place.leave();
  await fleet.waitFor(new RegExp(`saved ${id}`));
});

test("players are directed to the public address", async () => {
  const fleet = await running(["fleet", mazeFolder()], {
    env: { PLAYHALL_PUBLIC_ADDRESS: "https://localhost:8443/hall" },
  });
  const { token } = await connect(fleet.url);
  const response = await fetch(`${fleet.url}/api/play`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
    body: "{}",
  });
  expect((await response.json()).address).toMatch(/^https:\/\/localhost:8443\/hall\/connect\/[\w-]{14}$/);
});

test("a missing place is a warning, and a move there tells the player", async () => {
  const folder = mazeFolder();
  rmSync(path.join(folder, "vault"), { recursive: true });
  const fleet = await running(["fleet", folder]);
  const ada = await fleet.join();
  const notice = ada.place.notices.next();

  await expect(ada.run("vault")).rejects.toMatchObject({ code: "missing-place" });

  expect((await notice).message).toBe('The game "maze" lacks the place "vault"');
  await fleet.waitFor(/"level":"warn".*vault/);
});

test("a fleet that cannot start says why and exits 1", async () => {
  const { url } = await running(["fleet", mazeFolder()]);
  const cases = [
    [[mazeFolder(), "--port", new URL(url).port], /the port is in use. Choose another with --port/],
    [[mazeFolder(), "--workers", "lots"], /--workers/],
    [[mazeFolder(), mazeFolder()], /both hold a game "maze"/],
    [[mazeFolder({ "vault/server.ts": "export default (" })], /server\.ts:1/],
    [
      [mazeFolder({ "vault/server.ts": "\nexport default JSON.parse('{');" })],
      /server\.ts:2.*Loading the script failed/s,
    ],
  ];
  for (const [args, message] of cases) {
    const cli = spawnCli(["fleet", ...args]);
    expect([await cli.exited, cli.output()]).toEqual([1, expect.stringMatching(message)]);
    expect(cli.output()).not.toMatch(/ready at|\n\s+at /);
  }
});
