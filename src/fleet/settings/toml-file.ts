import { parse, TomlError } from "smol-toml";
import { limits } from "../../core/limits.ts";
import { errorAt, type Position, type Problem } from "./problem.ts";
import { type Read, readText } from "./text-file.ts";

export type Table = Readonly<Record<string, unknown>>;

export interface TomlFile {
  readonly root: Table;
  /** Where a setting such as `game.start` is written, or else its table, or else just the file. */
  locate(setting: string): Position;
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export async function readToml(file: string): Promise<Read<TomlFile>> {
  const { value: text, problem } = await readText(file, limits.settingsFileBytes);
  if (problem) return { problem };
  const lines = text.split(/\r\n?|\n/);
  try {
    const root = parse(lines.join("\n"));
    const lineNumbers = findLineNumbers(lines);
    const locate = (setting: string): Position => {
      const line = lineNumbers.get(setting) ?? lineNumbers.get(setting.replace(/\.[^.]*$/, ""));
      return line === undefined ? { file, setting } : { file, line, setting };
    };
    return { value: { root, locate } };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { problem: syntaxProblem(file, lines, error) };
  }
}

// The parser keeps no positions. This reading is good enough to point at a line, and decides nothing else.
function findLineNumbers(lines: readonly string[]): Map<string, number> {
  const lineNumbers = new Map<string, number>();
  const bare = (key: string) => key.replace(/["'\s]/g, "");
  let prefix = "";
  for (const [index, line] of lines.entries()) {
    const table = /^\s*\[+([^\],]+)\]/.exec(line)?.[1];
    const key = /^([^=#]+)=/.exec(line)?.[1];
    if (table !== undefined) {
      lineNumbers.set(bare(table), index + 1);
      prefix = `${bare(table)}.`;
    } else if (key !== undefined) {
      lineNumbers.set(prefix + bare(key), index + 1);
    }
  }
  return lineNumbers;
}

function syntaxProblem(file: string, lines: readonly string[], error: TomlError): Problem {
  const { line, column } = error;
  const reason = error.message.replace(/^Invalid TOML document: |\n.*/gs, "");
  const fix = syntaxFix(reason, lines[line - 1] ?? "");
  return errorAt({ file, line, column }, `This is not valid TOML: ${reason}.`, fix);
}

function syntaxFix(reason: string, line: string): string {
  if (reason.includes("redefine")) return "Write each setting and each [table] only once.";
  if (/[“”‘’]/.test(line)) return 'Replace the curly quotes with straight ones: "like this".';
  if (/[^\S \t]/.test(line)) return "Retype the spaces on this line: one is a special, non-breaking kind.";
  if (line.includes("\\")) return "Put text that has backslashes in single quotes: 'C:\\games'.";
  if (line.startsWith("```")) return "Remove the ``` lines, which were copied along with the settings.";
  if (/^\s*(\/\/|;)/.test(line)) return "Start a comment with #.";
  return 'Write one setting a line, as name = 4, name = "text" or name = ["a", "b"].';
}
