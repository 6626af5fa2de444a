// npm start [-- flags for `playhall fleet`]
import path from "node:path";
import { pathToFileURL } from "node:url";
import { cliFile, ensureBuilt } from "./lib/dist.js";
import { gamesIn } from "./lib/games.js";
import { fail, root } from "./lib/project.js";

await ensureBuilt();

const games = gamesIn(path.join(root, "examples"));
if (games.length === 0) fail("There is no game under examples/.");

// In this process rather than a child, so that signals reach the fleet itself.
process.argv.splice(1, 1, cliFile, "fleet", ...games);
await import(pathToFileURL(cliFile).href);
