import { readFileSync } from "node:fs";
import path from "node:path";
import { messageOf } from "../../core/errors.ts";
import { errorAt, type Position, type Problem } from "../settings/problem.ts";
import { withoutBundlerNames } from "./bundler-names.ts";
import { openScript } from "./open-script.ts";
import type { ServerBundle } from "./types.ts";

/** Evaluates a server script once and shows its default export to `validate`. A throw from either is the problem. */
export function tryScript(
  bundle: ServerBundle,
  modules: Record<string, object>,
  validate: (definition: unknown) => void,
): Problem | undefined {
  const script = openScript(bundle, modules);
  let definition: unknown;
  try {
    definition = script.evaluate(inertTimers());
  } catch (thrown) {
    const position = findPosition(script.explain(thrown), bundle) ?? { file: bundle.file };
    const fix = "Correct the code here, which runs whenever a server of this place starts.";
    const reason = withoutBundlerNames(messageOf(thrown), bundle);
    return errorAt(position, `Loading the script failed: ${reason}`, fix);
  }
  try {
    validate(definition);
    return undefined;
  } catch (thrown) {
    const position = findPosition(script.explain(thrown), bundle) ?? findDefaultExport(bundle);
    const fix =
      "Export what definePlace returns: `export default definePlace(contract, { setup(server) {} })`.";
    return errorAt(position, messageOf(thrown), fix);
  }
}

function inertTimers(): Record<string, unknown> {
  const start = () => {
    const timer = { ref: () => timer, unref: () => timer, refresh: () => timer, hasRef: () => false };
    return timer;
  };
  const clear = () => {};
  return { setTimeout: start, setInterval: start, clearTimeout: clear, clearInterval: clear };
}

/** The innermost frame of `stack` that lies in one of the game's own files. */
function findPosition(stack: string, { script, imports }: ServerBundle): Position | undefined {
  const sources: string[] = [script, imports].flatMap(({ map }) => JSON.parse(map).sources);
  const files = sources.filter((file) => !path.basename(file).startsWith("<"));
  for (const [, before = "", line, column] of stack.matchAll(/^\s+at (.*):(\d+):(\d+)\)?$/gm)) {
    const file = files.find((source) => before.endsWith(source));
    if (file !== undefined) return { file, line: Number(line), column: Number(column) };
  }
  return undefined;
}

function findDefaultExport({ file }: ServerBundle): Position {
  const index = readFileSync(file, "utf8")
    .split("\n")
    .findIndex((line) => /^\s*export\b.*\bdefault\b/.test(line));
  return index < 0 ? { file } : { file, line: index + 1 };
}
