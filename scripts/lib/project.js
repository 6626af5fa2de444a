import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

export function readJson(...parts) {
  return JSON.parse(readFileSync(path.join(...parts), "utf8"));
}

/** Progress goes to stderr, so that stdout holds only what the program that was asked for prints. */
export function say(message) {
  console.error(message);
}

export function fail(message) {
  say(message);
  process.exit(1);
}

/** Runs a program in the project's folder, and tells whether it succeeded. */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", ...options });
  if (error) say(`Could not run ${command}: ${error.message}`);
  return status === 0;
}

/** Runs an installed package's command with this Node, which needs neither a shell nor a PATH. */
export function runTool(packageName, command, args) {
  const folder = path.join(root, "node_modules", packageName);
  const { bin } = readJson(folder, "package.json");
  return run(process.execPath, [path.join(folder, typeof bin === "string" ? bin : bin[command]), ...args]);
}
