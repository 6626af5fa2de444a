#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command, Option } from "commander";
import { PlayhallError } from "../core/errors.ts";
import { settingOptions } from "../fleet/settings/index.ts";
import type { Flags } from "./flags.ts";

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
  .action(async (dir: string, flags: Flags) => (await import("./run.ts")).runFleet("serve", [dir], flags));

withSettings(program.command("fleet"))
  .description("run games on a fleet, with an embedded catalog")
  .argument("<game-dir...>", "folders that each hold a game's places")
  .action(async (dirs: string[], flags: Flags) => (await import("./run.ts")).runFleet("fleet", dirs, flags));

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

const notAboutData = settingOptions
  .map(({ name }) => name)
  .filter((name) => name !== "data" && name !== "config");

withSettings(program.command("deploy"), notAboutData)
  .description("move the fleet that runs on the data folder to a new build, with no match lost")
  .argument("[game-dir...]", "folders to run from now on (default: the same ones, read again)")
  .action(async (dirs: string[], flags: Flags) => {
    const allMoved = await (await import("./deploy.ts")).deploy(dirs, flags);
    process.exitCode = allMoved ? 0 : 2;
  });

const saves = program.command("saves").description("look at and look after the saves in the data folder");

withSettings(saves.command("list"), notAboutData)
  .description("list every save, with the reason for any quarantine")
  .option("--json", "print JSON")
  .action(async (flags: Flags) => (await import("./saves.ts")).list(flags));

for (const [name, action, description] of [
  ["show", "show", "print a save's latest sound checkpoint as JSON"],
  ["export", "exportSave", "print all that is stored of a save, damaged or not, as JSON"],
  ["retry", "retry", "take a save out of quarantine and load it again"],
  ["delete", "deleteSave", "delete a save whose server is not running"],
] as const) {
  withSettings(saves.command(name), notAboutData)
    .description(description)
    .argument("<saveId>")
    .action(async (saveId: string, flags: Flags) => (await import("./saves.ts"))[action](saveId, flags));
}

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof PlayhallError ? error.message : error);
  process.exitCode = 1;
}
// A script that was checked may have left a timer or a socket open. The empty write waits for earlier ones.
process.stdout.write("", () => process.exit());
