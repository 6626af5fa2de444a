import { url as inspectorUrl } from "node:inspector";
import { onProbe, type Probe } from "./alarm.ts";
import type { Attribution } from "./attribution.ts";
import { sayLastWords, type Verdict } from "./last-words.ts";
import { block } from "./patience.ts";
import type { Vitals } from "./vitals.ts";

const stackFrames = 30;
const killSeconds = 2;

export interface InquestOptions<Rescued> {
  /** Maps a stack's frames to the game's own lines, and leaves a stack that has none of them as it is. */
  explain(stack: string): string;
  /** Gives JSON data for the fleet. It runs on top of whatever was interrupted, and has one second. */
  rescue(culprit: string | undefined): Rescued;
}

/** Node does not tell whether a debugger is attached, only whether one can be. */
export function noteDebugger(vitals: Vitals): void {
  vitals.isDebugged = inspectorUrl() !== undefined;
}

/** Has the main thread name the culprit, rescue the others and die, when it is probed or a script exits. */
export function prepareInquest(
  vitals: Vitals,
  attribution: Attribution,
  { explain, rescue }: InquestOptions<unknown>,
): void {
  const conclude = (verdict: Verdict): void => {
    if (vitals.claimLastWords()) {
      sayLastWords(verdict, () => rescue(verdict.serverId));
      vitals.noteSpoken();
    }
    // The watchdog's thread does the killing: from this one, Node would first print a notice about the
    // debugger and wait for it. Nothing may run in the meantime, or players would see what was not rescued.
    block(killSeconds);
    process.kill(process.pid, "SIGKILL");
  };
  const tryExplain = (stack: string): string => {
    try {
      return explain(stack);
    } catch {
      return stack;
    }
  };

  onProbe(function examine({ cause, progress, isLast }: Probe): void {
    noteDebugger(vitals);
    if (vitals.isDebugged) return;

    // The first frame is the probe's own expression.
    const interrupted = framesBelow(examine).slice(1).join("\n");
    const stack = tryExplain(interrupted) || undefined;
    const isInScript = stack !== undefined && stack !== interrupted;
    const { entered, inherited } = attribution;
    const running = entered ?? (isInScript ? inherited : undefined);
    const hasMovedOn = progress !== undefined && progress !== vitals.progress;

    if (!hasMovedOn && isInScript && running !== undefined) {
      conclude({ cause, serverId: running, stack });
    } else if (cause === "stall") {
      if (!hasMovedOn && isLast) conclude({ cause, serverId: entered ?? inherited, stack });
    } else if (running === undefined) {
      if (hasMovedOn || isLast) conclude({ cause });
    } else if (isLast) {
      // It may have begun after the limit was passed, but it has not let go, so it cannot be rescued.
      conclude({ cause, serverId: running, stack });
    }
  });

  process.on("exit", () => {
    const serverId = attribution.inherited;
    if (serverId === undefined) return;
    conclude({ cause: "exit", serverId, stack: tryExplain(framesBelow(process.exit).join("\n")) });
  });
}

function framesBelow(callee: (...args: never[]) => unknown): string[] {
  const { stackTraceLimit } = Error;
  const trace: { stack?: unknown } = {};
  Error.stackTraceLimit = stackFrames;
  Error.captureStackTrace(trace, callee);
  Error.stackTraceLimit = stackTraceLimit;
  return String(trace.stack).split("\n").slice(1);
}
