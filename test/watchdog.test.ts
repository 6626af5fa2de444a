import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { PassThrough, type Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { heapFlags, lastWordsFd, readLastWords } from "../src/fleet/watchdog/last-words.ts";

const fixture = (name: string) => fileURLToPath(new URL(`support/watchdog/${name}`, import.meta.url));
const scriptLines = readFileSync(fixture("scripts.js"), "utf8").split("\n");
const memoryBytes = 160 * 2 ** 20;

const children: ChildProcess[] = [];
afterAll(() => {
  for (const child of children) child.kill("SIGKILL");
});

function startWorker(scene: string, options: { rescue?: string; stallSeconds?: number } = {}) {
  const argument = JSON.stringify({ scene, stallSeconds: 0.2, memoryBytes, ...options });
  const child = spawn(process.execPath, [...heapFlags(memoryBytes), fixture("worker.js"), argument], {
    stdio: ["pipe", "pipe", "pipe", "ignore", "pipe"],
  });
  children.push(child);
  const pipe = child.stdio[lastWordsFd] as Readable;
  const lastWords = readLastWords(pipe);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
  const ended = once(child, "close").then(([code]) => ({ code, output, words: lastWords() }));
  return { child, pipe, ended };
}

async function lastWordsOf(...args: Parameters<typeof startWorker>) {
  const { output, words } = await startWorker(...args).ended;
  expect(output).toBe("");
  return words;
}

/** The last words of a worker that caught the script on its marked line, and rescued the rest. */
function caught(cause: string, script: string) {
  const line = scriptLines.findIndex((text) => text.endsWith(`// ${script}`)) + 1;
  // A function caught just as it resumes is placed at its first line, which here is the one above.
  const lines = scriptLines[line - 1]?.includes("await ") ? `${line - 1}|${line}` : line;
  const stack = expect.stringMatching(`game\\.ts:(${lines})\\b`);
  return { cause, serverId: "culprit", stack, rescued: { without: "culprit" } };
}

describe.concurrent("a script that does not return", () => {
  test.each([
    "loop",
    "loopAfterAwait",
    "loopInTimer",
    "loopAfterNesting",
    "microtasks",
    "nextTicks",
    "regExp",
    "reenter",
    "reenterAfterAwait",
  ])("is named with its line: %s", async (script) => {
    expect(await lastWordsOf(script)).toEqual(caught("stall", script));
  });

  test("is named without a line when it is blocked in a native call", async () => {
    expect(await lastWordsOf("blockedRead")).toEqual({ cause: "stall", serverId: "culprit" });
  });

  test("is named when it leaves no room on the stack", async () => {
    expect(await lastWordsOf("overflow")).toMatchObject({ cause: "stall", serverId: "culprit" });
  });

  test("ends the process unnamed when that call follows an await", async () => {
    expect(await lastWordsOf("nativeWorkAfterAwait")).toEqual({ cause: "stall" });
  });

  test("is nobody's fault outside any server", async () => {
    const { serverId: _, ...unnamed } = caught("stall", "loop");
    expect(await lastWordsOf("loopOutsideServers")).toEqual({ ...unnamed, rescued: { without: "nobody" } });
  });

  test("cannot hide in an endless turn of short entries", async () => {
    expect(await lastWordsOf("endlessTurn", { stallSeconds: 0.05 })).toMatchObject({ cause: "stall" });
  });
});

describe.concurrent("memory past the limit", () => {
  test.each(["fillHeap", "fillBuffersAfterAwait"])("names the script that allocates: %s", async (script) => {
    expect(await lastWordsOf(script, { stallSeconds: 60 })).toEqual(caught("memory", script));
  });

  test("blames nobody for a leak that is caught between scripts", async () => {
    const words = await lastWordsOf("leakWhileIdle", { stallSeconds: 60 });
    expect(words).toEqual({ cause: "memory", rescued: { without: "nobody" } });
  });
});

describe.concurrent("process.exit", () => {
  test.each(["exit", "exitAfterAwait"])("in a script is named with its line: %s", async (script) => {
    expect(await lastWordsOf(script)).toEqual(caught("exit", script));
  });

  test("outside any server says nothing, and keeps its code", async () => {
    expect(await startWorker("cleanStop").ended).toEqual({ code: 7, output: "", words: undefined });
  });
});

describe.concurrent("the rescue", () => {
  test("arrives whole, however much more than the pipe holds", async () => {
    const words = await lastWordsOf("loop", { rescue: "large" });
    expect(words?.rescued === "é\n".repeat(4_000_000)).toBe(true);
  });

  test.each([
    ["throws", "stall", "loop"],
    ["hangs", "stall", "loop"],
    ["hangs", "exit", "exit"],
  ])("that %s (%s) costs only what it would have saved", async (rescue, cause, script) => {
    expect(await lastWordsOf(script, { rescue })).toEqual({ ...caught(cause, script), rescued: undefined });
  });

  test("does not keep a worker alive whose fleet is gone", async () => {
    const { child, pipe, ended } = startWorker("loop");
    pipe.destroy();
    expect(await ended).toMatchObject({ output: "", words: undefined });
    expect(child.exitCode).not.toBe(0);
  });
});

describe.concurrent("there is no alarm", () => {
  const peaceful = { code: 0, words: undefined };

  test.each(["nothing", "longTurn", "longTurnInInheritedTimer"])("for %s", async (scene) => {
    expect(await startWorker(scene).ended).toEqual({ ...peaceful, output: "" });
  });

  test("while the process can be debugged", async () => {
    expect(await startWorker("debugged").ended).toMatchObject(peaceful);
  });

  test.skipIf(process.platform === "win32")("for the time that the process was stopped", async () => {
    const { child, ended } = startWorker("stopped");
    await once(child.stdout, "data");
    // It stays stopped for as long as another worker takes to be found stalled with twice the allowance.
    await startWorker("loop", { stallSeconds: 0.4 }).ended;
    child.kill("SIGCONT");
    expect(await ended).toMatchObject(peaceful);
  });
});

describe("readLastWords", () => {
  const verdict = { cause: "stall", serverId: "é" };
  const whole = Buffer.from(`${JSON.stringify(verdict)}\n{"rescued":[1,2]}\n`);

  async function read(bytes: Buffer, maxBytes?: number) {
    const pipe = new PassThrough();
    const lastWords = readLastWords(pipe, maxBytes);
    for (const byte of bytes) pipe.write(Buffer.of(byte));
    await once(pipe.end(), "close");
    return lastWords();
  }

  test("gives what was complete, wherever the output is cut off or passes the bound", async () => {
    for (let length = 0; length <= whole.length; length++) {
      const rescued = length >= whole.length - 1 ? [1, 2] : undefined;
      const expected = length >= whole.indexOf("\n") ? { ...verdict, rescued } : undefined;
      expect(await read(whole.subarray(0, length))).toEqual(expected);
      expect(await read(whole, length)).toEqual(expected);
    }
  });

  test.each(["null\n", "hello\n", '{"cause":"boredom"}\n'])("makes nothing of %j", async (text) => {
    expect(await read(Buffer.from(text))).toBeUndefined();
  });
});
