// The watchdog's own thread, which runs on while the main one is stuck.

import { Session } from "node:inspector";
import { workerData } from "node:worker_threads";
import { sayLastWords } from "./last-words.ts";
import { cell, testifyKey, type WatchdogData } from "./shared.ts";

const { cells, stallSeconds, memoryBytes } = workerData as WatchdogData;
const pollMs = 100;
const testimonyMs = 1000;

let lastProgress = 0;
// Polls are counted, not seconds, so that a stopped or suspended process raises no alarm when it wakes.
let stuckPolls = 0;
let swollenPolls = 0;

const poller = setInterval(() => {
  const progress = Atomics.load(cells, cell.progress);
  stuckPolls = progress === lastProgress && Atomics.load(cells, cell.isDebugged) === 0 ? stuckPolls + 1 : 0;
  swollenPolls = process.memoryUsage.rss() > memoryBytes ? swollenPolls + 1 : 0;
  lastProgress = progress;
  // A slow leak is caught while some innocent server ticks. Only one that is also holding the thread is blamed.
  if (swollenPolls > 1) end("memory", stuckPolls > 0);
  else if (stuckPolls * pollMs >= stallSeconds * 1000) end("stall", true);
}, pollMs);

// The inspector runs the expression inside the stuck code, where the stack and the server are known.
// Terminating that code instead would leave the process corrupt.
function end(cause: "stall" | "memory", isBlaming: boolean): void {
  clearInterval(poller);
  const session = new Session();
  session.connectToMainThread();
  session.post("Runtime.evaluate", {
    expression: `globalThis[Symbol.for("${testifyKey}")]("${cause}", ${isBlaming})`,
  });
  // Native code cannot be interrupted, and a rescue may hang.
  setTimeout(() => {
    if (Atomics.load(cells, cell.hasTestified) === 0) sayLastWords({ cause });
    process.kill(process.pid, "SIGKILL");
  }, testimonyMs);
}
