import type { ServerBundle } from "./types.ts";

const moduleVariable = /^var (import_[\w$]+) = (?:__toESM\()?require\(/gm;
const moduleMember = /\(0 ?, (import_[\w$]+)\.([\w$]+)\)|\b(import_[\w$]+)\.([\w$]+)/g;

/**
 * V8 quotes compiled code in its errors, where `t` has become `import_playhall.t`, and a call of it
 * `(0 , import_playhall.t)`. This puts back what the author wrote.
 */
export function withoutBundlerNames(text: string, { script, imports }: ServerBundle): string {
  if (!text.includes("import_")) return text;
  const generated = new Set(
    [script, imports].flatMap(({ code }) => Array.from(code.matchAll(moduleVariable), ([, name]) => name)),
  );
  return text.replace(moduleMember, (quoted, ...groups: (string | undefined)[]) => {
    const [variable = "", member = ""] = groups.filter((group) => group !== undefined);
    if (!generated.has(variable)) return quoted;
    // A default import's own name is gone, and its file's is the best guess.
    return member === "default" ? variable.replace(/^import_|\d+$/g, "") : member;
  });
}
