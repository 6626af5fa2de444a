// npm run check
import { ensureDependencies } from "./lib/dependencies.js";
import { ensureBuilt } from "./lib/dist.js";
import { fail, runTool } from "./lib/project.js";

ensureDependencies();

const isTidy = runTool("@biomejs/biome", "biome", ["check", "--error-on-warnings", "."]);
const isTyped = runTool("typescript", "tsc", ["-p", "tsconfig.json"]);
if (!isTidy) fail("Biome found problems. `npx biome check --write` fixes those of format.");
if (!isTyped) fail("TypeScript found problems.");

await ensureBuilt();
if (!runTool("publint", "publint", ["--strict"])) fail("publint found problems with the package.");
