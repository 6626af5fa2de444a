import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const main = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

/** `playhall fleet` with its default settings. */
export async function startFleet(game, data, port = 0) {
  const args = [main, "fleet", game, "--data", data, "--port", port, "--log-level", "warn"];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "close");
  const [line] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  const url = /ready at (\S+)/.exec(line)?.[1];
  if (!url) throw new Error("The fleet did not start.");
  return {
    url,
    port: new URL(url).port,
    cpuSeconds: () => cpuSecondsOf(child.pid),
    deploy: () => promisify(execFile)(process.execPath, [main, "deploy", "--data", data]),
    kill() {
      child.kill("SIGKILL");
      return ended;
    },
  };
}

/** Of every thread of a process and of its children. It needs Linux. */
function cpuSecondsOf(pid) {
  const ofThread = (thread) => {
    const read = (file) => readFileSync(`/proc/${pid}/task/${thread}/${file}`, "utf8");
    const children = read("children").split(" ").filter(Boolean);
    return children.reduce(
      (sum, child) => sum + cpuSecondsOf(child),
      Number(read("schedstat").split(" ")[0]) / 1e9,
    );
  };
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + ofThread(thread), 0);
}
