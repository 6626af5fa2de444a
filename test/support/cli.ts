import { type ChildProcess, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

export { type Files, tempFolder } from "../../src/fleet/settings/test-support/temp-folder.ts";

const main = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));

export interface CliOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
}

export interface Cli {
  process: ChildProcess;
  /** Standard output and standard error so far, together. */
  output(): string;
  /** Resolves once the output matches, and rejects if the process ends first. */
  waitFor(pattern: RegExp): Promise<RegExpExecArray>;
  /** Resolves once the process and its workers have ended. */
  exited: Promise<number | null>;
  /** Signals the process, and resolves to its exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Runs the built `playhall` with a free port and a data folder of its own, unless told otherwise. */
export function spawnCli(args: string[], { env, cwd }: CliOptions = {}): Cli {
  const scratch = mkdtempSync(path.join(tmpdir(), "playhall-cli-"));
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("PLAYHALL_"));
  const defaults = { PLAYHALL_PORT: "0", PLAYHALL_DATA: path.join(scratch, "data"), PLAYHALL_WORKERS: "2" };
  const child = spawn(process.execPath, [main, ...args], {
    cwd: cwd ?? scratch,
    env: { ...Object.fromEntries(inherited), ...defaults, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });

  let output = "";
  let hasEnded = false;
  const changes = new EventEmitter();
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      changes.emit("change");
    });
  }
  const exited = once(child, "close").then(([code]) => {
    hasEnded = true;
    changes.emit("change");
    rmSync(scratch, { recursive: true, force: true });
    return code;
  });

  return {
    process: child,
    exited,
    output: () => output,
    async waitFor(pattern) {
      for (; !pattern.test(output); await once(changes, "change")) {
        if (hasEnded) throw new Error(`playhall ended without printing ${pattern}:\n${output}`);
      }
      return pattern.exec(output) as RegExpExecArray;
    },
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/** Like `spawnCli`, and resolves once it accepts players. The caller stops it. */
export async function startCli(args: string[], options?: CliOptions): Promise<Cli & { url: string }> {
  const cli = spawnCli(args, options);
  const [, url = ""] = await cli.waitFor(/ready at (http:\S+)\n/);
  return { ...cli, url };
}
