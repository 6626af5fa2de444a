import { PlayhallError } from "../core/errors.ts";
import type { RoutineDefinition } from "./host.ts";
import { allEntries, type Entry } from "./journal.ts";
import type { SavedTask } from "./task.ts";

/** What to do with a routine that was saved under another version, or is no longer there. By its name. */
export type OutdatedRoutines = Readonly<Record<string, "restart" | "drop">>;

export interface UpgradeRules {
  readonly outdated: OutdatedRoutines;
  findPhaseRoutine(phase: string): RoutineDefinition | undefined;
  findListed(name: string): RoutineDefinition | undefined;
  /** Told of each routine that is restarted or dropped, with the depth from which its scopes are over. */
  onOutdated(name: string, action: "restart" | "drop", depth: number): void;
}

export interface Upgraded {
  readonly routine: RoutineDefinition;
  readonly record: SavedTask;
}

/**
 * Fits a saved task to today's routines, so that no journal is replayed by code that did not write it.
 * Undefined means that it was dropped.
 *
 * @throws `unloadable` where the place has not said what to do.
 */
export function upgradeTask(saved: SavedTask, rules: UpgradeRules): Upgraded | undefined {
  const routine =
    saved.phase === undefined ? rules.findListed(saved.name) : rules.findPhaseRoutine(saved.phase);
  if (routine?.name === saved.name && routine.version === saved.version) {
    upgradeNested(saved.journal ?? [], rules, 1);
    return { routine, record: saved };
  }
  const action = decide(saved, saved.journal, routine, rules);
  rules.onOutdated(saved.name, action, 0);
  if (action === "drop" || !routine) return undefined;
  const { name, version } = routine;
  return {
    routine,
    record: { ...saved, name, version, journal: undefined, ...(saved.journal && { startAt: 0 }) },
  };
}

function upgradeNested(entries: readonly Entry[], rules: UpgradeRules, depth: number): void {
  for (const entry of entries) {
    if (entry.outcome || !entry.inner) continue;
    const saved = { name: entry.label ?? "", version: entry.version ?? 0 };
    const routine = entry.kind === "call" ? rules.findListed(saved.name) : undefined;
    if (entry.kind !== "call" || routine?.version === saved.version) {
      upgradeNested(entry.inner, rules, depth + 1);
      continue;
    }
    const action = decide(saved, entry.inner, routine, rules);
    rules.onOutdated(saved.name, action, depth);
    entry.inner = undefined;
    entry.version = routine?.version ?? saved.version;
    entry.upgrade = { kind: action };
  }
}

function decide(
  { name, version }: { name: string; version: number },
  journal: readonly Entry[] | undefined,
  routine: RoutineDefinition | undefined,
  { outdated }: UpgradeRules,
): "restart" | "drop" {
  const now = routine
    ? `is now ${routine.name === name ? "" : `"${routine.name}" `}version ${routine.version}`
    : "is gone";
  const problem = `The routine "${name}" was saved as version ${version} and ${now}`;
  const action = Object.hasOwn(outdated, name) ? outdated[name] : undefined;
  const pending = [...allEntries(journal ?? [])].find((entry) => entry.effect);
  if (pending)
    throw new PlayhallError("unloadable", `${problem}, and its effect "${pending.label}" has not finished`);
  if (action === "drop" || (action === "restart" && routine)) return action;
  const choices = routine ? '"restart" or "drop"' : '"drop"';
  throw new PlayhallError("unloadable", `${problem}. Set durable.outdatedRoutines["${name}"] to ${choices}.`);
}
