/**
 * How long a scope's listeners and work last.
 *
 * - `"forever"`: until the server closes.
 * - `"phase"`: until the next change of phase, a re-entry included.
 * - `"forward"`: until a change that goes backward or re-enters.
 * - `{ during }`: only in those phases. In others its listeners sleep and its work waits to begin, and on
 *   going from one of those phases to another phase its work is cancelled.
 */
export type Lifetime<Phase extends string = string> =
  "forever" | "phase" | "forward" | { readonly during: readonly Phase[] };

export interface PhaseChange {
  readonly from: string | undefined;
  readonly to: string;
  readonly isForward: boolean;
}

export function isActiveIn(lifetime: Lifetime, phase: string | undefined): boolean {
  return typeof lifetime === "string" || (phase !== undefined && lifetime.during.includes(phase));
}

export function isEndedBy(lifetime: Lifetime, { from, to, isForward }: PhaseChange): boolean {
  if (typeof lifetime !== "string") return isActiveIn(lifetime, from) && !isActiveIn(lifetime, to);
  return lifetime === "phase" || (lifetime === "forward" && !isForward);
}
