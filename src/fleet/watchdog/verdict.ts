import type { Alarm } from "./alarm.ts";
import type { Verdict } from "./last-words.ts";

/** What one look at the main thread found, after an alarm. */
export interface Evidence {
  readonly cause: Alarm["cause"];
  readonly stack: string | undefined;
  /** Whether a line of a game is on the stack. */
  readonly isInScript: boolean;
  readonly entered: string | undefined;
  readonly inherited: string | undefined;
  /** Whether what was running at the alarm has since returned. */
  readonly hasMovedOn: boolean;
  /** Whether the time to look for better evidence has run out. */
  readonly isLast: boolean;
}

/** Gives nothing if the process should live, or if another look may tell more. */
export function judge(evidence: Evidence): Verdict | undefined {
  const { cause, stack, isInScript, entered, inherited, hasMovedOn, isLast } = evidence;
  const running = entered ?? (isInScript ? inherited : undefined);
  if (running !== undefined && isInScript && !hasMovedOn) return { cause, serverId: running, stack };

  if (cause === "stall") {
    return isLast && !hasMovedOn ? { cause, serverId: entered ?? inherited, stack } : undefined;
  }

  // Memory is over the limit whoever runs now. A gap between scripts lets every server be rescued.
  if (running === undefined) return hasMovedOn || isLast ? { cause } : undefined;
  return isLast ? { cause, serverId: running, stack } : undefined;
}
