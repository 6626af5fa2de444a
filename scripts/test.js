// npm test [-- arguments for vitest]
import { ensureBuilt } from "./lib/dist.js";
import { thisMachine } from "./lib/machine.js";
import { fail, runTool, say } from "./lib/project.js";
import { planSuites, splitArguments } from "./lib/suites.js";

await ensureBuilt();

// Imported only now, as it needs the dependencies.
const { default: config } = await import("../vitest.config.js");
const { suites, notices, rest } = plan(config.test.projects.map((project) => project.test.name));

const passed = runTool("vitest", "vitest", ["run", ...rest, ...suites.map((suite) => `--project=${suite}`)]);
// Last, where they will be seen.
for (const notice of notices) say(notice);
process.exitCode = passed ? 0 : 1;

function plan(allSuites) {
  try {
    const { wanted, rest } = splitArguments(process.argv.slice(2), allSuites);
    return { ...planSuites(wanted, thisMachine, say), rest };
  } catch (error) {
    return fail(error.message);
  }
}
