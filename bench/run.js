// npm run bench -- <suite> [--json] [--only <workload>]
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const suites = { codec: "./codec/suite.js", recovery: "./recovery/suite.js" };

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const readJson = (relative) => JSON.parse(readFileSync(pathOf(relative), "utf8"));

function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Its output goes to standard error, which keeps standard output for results. */
function runOrFail(command, directory) {
  const { status } = spawnSync(command, { cwd: pathOf(directory), shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) fail(`"${command}" failed, so nothing was measured.`);
}

function installPeers() {
  const isInstalled = ([name, version]) => {
    const manifest = `node_modules/${name}/package.json`;
    return existsSync(pathOf(manifest)) && readJson(manifest).version === version;
  };
  if (!Object.entries(readJson("package.json").dependencies).every(isInstalled)) runOrFail("npm ci", ".");
}

function printTable(results) {
  const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");
  console.log(`Node ${process.versions.node}, ${cpus()[0]?.model.trim()}, ${cpus().length} cores\n`);
  console.log("| Name | Playhall | Peer | Unit | Ratio |\n|---|--:|--:|---|--:|");
  for (const { name, ours, peer, unit, ratio } of results) {
    console.log(`| \`${name}\` | ${figure(ours)} | ${figure(peer)} | ${unit} | ${ratio.toFixed(1)}× |`);
  }
}

const usage = `Usage: npm run bench -- <${Object.keys(suites).join(" | ")}> [--json] [--only <workload>] [--no-build]`;

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: { json: { type: "boolean" }, only: { type: "string" }, "no-build": { type: "boolean" } },
    });
  } catch (error) {
    return fail(`${error.message}\n${usage}`);
  }
}

const { values, positionals } = readArguments();
if (positionals.length !== 1 || !Object.hasOwn(suites, positionals[0])) fail(usage);

if (positionals[0] === "codec") installPeers();
if (!values["no-build"]) runOrFail("npm run --silent build", "..");
const suite = await import(suites[positionals[0]]);
if (values.only !== undefined && !suite.names.includes(values.only)) {
  fail(`There is no workload named ${values.only}; there are ${suite.names.join(", ")}.`);
}
const results = await suite.run(values.only === undefined ? suite.names : [values.only]);
if (values.json) console.log(JSON.stringify({ results }));
else printTable(results);
