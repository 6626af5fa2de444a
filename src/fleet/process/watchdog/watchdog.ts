import { AsyncLocalStorage } from "node:async_hooks";
import { url as debuggerUrl } from "node:inspector";
import { Worker } from "node:worker_threads";
import { type LastWords, sayLastWords } from "./last-words.ts";
import { cell, testifyKey, type WatchdogData } from "./shared.ts";

export interface WatchdogOptions extends Omit<WatchdogData, "cells"> {
  /** Maps a stack's frames to the game's own lines. */
  explain(stack: string): string;
  /** Gives JSON data for the fleet. It runs inside whatever is stuck, and has a moment at most. */
  rescue(culprit: string | undefined): unknown;
}

/** Marks `work`, and all that follows from it after an `await` or a timer, as one server's. */
export type RunAs = <T>(serverId: string, work: () => T) => T;

const heartbeatMs = 250;

/** Ends this process, with last words, if a script never returns or memory runs away. */
export function startWatchdog({ stallSeconds, memoryBytes, explain, rescue }: WatchdogOptions): RunAs {
  const running = new AsyncLocalStorage<string>();
  const cells = new Int32Array(
    new SharedArrayBuffer(Object.keys(cell).length * Int32Array.BYTES_PER_ELEMENT),
  );

  const testify = (cause: LastWords<never>["cause"], isBlaming: boolean): void => {
    Atomics.store(cells, cell.hasTestified, 1);
    const serverId = isBlaming ? running.getStore() : undefined;
    Error.stackTraceLimit = 20;
    const frames = (new Error().stack ?? "").split("\n").slice(3).join("\n");
    sayLastWords({ cause, serverId, stack: isBlaming ? explain(frames) : undefined });
    // Some server is in mid-change, and unless it is known which, none can be saved.
    if (serverId !== undefined) sayLastWords({ rescued: rescue(serverId) });
  };
  Reflect.set(globalThis, Symbol.for(testifyKey), (cause: "stall" | "memory", isBlaming: boolean) => {
    try {
      testify(cause, isBlaming);
    } finally {
      process.kill(process.pid, "SIGKILL");
    }
  });
  process.on("exit", () => running.getStore() !== undefined && testify("exit", true));

  const beat = (): void => {
    Atomics.add(cells, cell.progress, 1);
    Atomics.store(cells, cell.isDebugged, debuggerUrl() === undefined ? 0 : 1);
  };
  beat();
  setInterval(beat, heartbeatMs).unref();
  const workerData: WatchdogData = { cells, stallSeconds, memoryBytes };
  new Worker(new URL("thread.js", import.meta.url), { workerData, execArgv: [] }).unref();

  return (serverId, work) => {
    if (running.getStore() === serverId) return work();
    // Going from one server to the next is progress, however long this turn of the event loop lasts.
    Atomics.add(cells, cell.progress, 1);
    return running.run(serverId, work);
  };
}

/** Keeps V8 from aborting the process, with no last words, before the watchdog's limit is reached. */
export function heapFlags(memoryBytes: number): string[] {
  return [`--max-old-space-size=${Math.ceil((2 * memoryBytes) / 2 ** 20)}`];
}
