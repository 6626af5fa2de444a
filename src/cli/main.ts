#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { PlayhallError } from "../core/errors.ts";
import { settingOptions } from "../fleet/settings/index.ts";
import type { Flags } from "./run.ts";

const { version } = createRequire(import.meta.url)("../../package.json") as { version: string };
const program = new Command("playhall")
  .description("Runs multiplayer games.")
  .version(version)
  .showHelpAfterError("(add --help for usage)");

function withSettings(command: Command, hidden: readonly string[] = []): Command {
  for (const { name, flag, description, variable } of settingOptions) {
    command.addOption(new Option(flag, `${description} [${variable}]`).hideHelp(hidden.includes(name)));
  }
  return command;
}

// Each command is imported when it runs, so that `check` and `--help` do not load a database.
withSettings(program.command("serve"), ["workers", "maxServers", "emptyTimeout"])
  .description("run one server alone: no tickets, and anyone who reaches it joins")
  .argument("<place-dir>", "a folder with a place.toml")
  .action(async (dir: string, flags: Flags) => (await import("./serve.ts")).serve(dir, flags));

withSettings(program.command("fleet"))
  .description("run games on a fleet, with an embedded catalog")
  .argument("<game-dir...>", "folders that each hold a game's places")
  .action(async (dirs: string[], flags: Flags) => (await import("./fleet.ts")).fleet(dirs, flags));

withSettings(program.command("dev"))
  .description("run a fleet that reloads its games whenever a file is saved")
  .argument("<game-dir...>", "folders that each hold a game's places")
  .action(async (dirs: string[], flags: Flags) => (await import("./dev.ts")).dev(dirs, flags));

program
  .command("check")
  .description("report every problem of a place or game, and exit with 0 or 1")
  .argument("<dir>", "a game's folder, or one of its places")
  .action(async (dir: string) => {
    const passed = await (await import("./check.ts")).check(dir, console.log);
    process.exitCode = passed ? 0 : 1;
  });

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof PlayhallError ? error.message : error);
  process.exitCode = 1;
}
// A script that was checked may have left a timer or a socket open. The empty write waits for earlier ones.
process.stdout.write("", () => process.exit());
