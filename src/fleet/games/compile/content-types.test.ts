import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { assetPattern } from "./content-types.ts";

test("playhall/assets declares style sheets and every kind of asset", () => {
  const declarations = readFileSync(new URL("../../../../types/assets.d.ts", import.meta.url), "utf8");
  const declared = Array.from(declarations.matchAll(/^declare module "\*\.(\w+)"/gm), ([, kind]) => kind);
  expect(declared).toEqual(["css", ...(assetPattern.source.match(/\w+/g) ?? [])]);
});
