import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const entries = fileURLToPath(new URL("src/entries/", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^playhall$/, replacement: `${entries}server.ts` },
      { find: /^playhall\/client$/, replacement: `${entries}client.node.ts` },
      { find: /^playhall\/(\w+)$/, replacement: `${entries}$1.ts` },
    ],
  },
  test: {
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: "logic", include: ["{src,examples,web}/**/*.test.ts", "scripts/*.test.js"] },
      },
      {
        extends: true,
        test: { name: "processes", include: ["test/**/*.test.ts"], exclude: ["test/browser/**"] },
      },
      { extends: true, test: { name: "browser", include: ["test/browser/**/*.test.ts"] } },
    ],
  },
});
