// npm run build
import { ensureBuilt } from "./lib/dist.js";

await ensureBuilt();
