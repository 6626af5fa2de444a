import { readFileSync } from "node:fs";

// With this much of a core the main thread counts as served in full, so a merely busy machine delays no alarm.
const fairShare = 0.25;
const kernelTicksPerSecond = 100;
const mostBankedSeconds = 0.2;
const neverNotified = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export function block(seconds: number): void {
  Atomics.wait(neverNotified, 0, 0, seconds * 1000);
}

/**
 * Waits for the main thread, and counts only the time that it could have used. No clock is read: a wait
 * counts for no more than was asked, however long the process was stopped or the machine asleep.
 */
export class Patience {
  #spentSeconds = 0;
  #lastCpuSeconds: number | undefined;
  #bankedSeconds = 0;

  get spentSeconds(): number {
    return this.#spentSeconds;
  }

  wait(seconds: number): void {
    block(seconds);
    this.count(seconds);
  }

  /** Counts a wait that has just ended, less the part in which the main thread was queuing for a core. */
  count(seconds: number): void {
    const thread = readMainThread();
    if (!thread) {
      this.#spentSeconds += seconds;
      return;
    }
    // The kernel counts in ticks that can be longer than a wait, so what one wait leaves over goes to the next.
    this.#bankedSeconds += (thread.cpuSeconds - (this.#lastCpuSeconds ?? thread.cpuSeconds)) / fairShare;
    this.#lastCpuSeconds = thread.cpuSeconds;
    const served = Math.min(seconds, this.#bankedSeconds);
    this.#bankedSeconds = Math.min(this.#bankedSeconds - served, mostBankedSeconds);
    this.#spentSeconds += thread.wantsCore ? served : seconds;
  }
}

/** Only Linux tells a thread that is starved from one that is blocked. See proc_pid_stat(5). */
function readMainThread(): { wantsCore: boolean; cpuSeconds: number } | undefined {
  if (process.platform !== "linux") return undefined;
  try {
    const line = readFileSync(`/proc/self/task/${process.pid}/stat`, "latin1");
    // These follow the program's name, which may itself hold spaces and brackets.
    const fields = line.slice(line.lastIndexOf(")") + 2).split(" ");
    const ticks = Number(fields[11]) + Number(fields[12]);
    return { wantsCore: fields[0] === "R", cpuSeconds: ticks / kernelTicksPerSecond };
  } catch {
    return undefined;
  }
}
