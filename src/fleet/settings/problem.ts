import path from "node:path";

/** Something wrong with a file that a person wrote, and what to do about it. */
export interface Problem {
  /** An absolute path, or the name of the flag or variable at fault. */
  readonly file: string;
  /** Counted from 1, as is `column`. */
  readonly line?: number;
  readonly column?: number;
  /** The setting's full name, such as `game.start`. */
  readonly setting?: string;
  readonly message: string;
  readonly fix: string;
  /** A game with a missing place still runs; one with an error does not. */
  readonly kind: "error" | "missing-place";
}

export type Position = Pick<Problem, "file" | "line" | "column" | "setting">;

export function errorAt(position: Position, message: string, fix: string): Problem {
  return { ...position, message, fix, kind: "error" };
}

/** Two lines. The first starts with `file:line:column`, which terminals and editors make a link. */
export function formatProblem(problem: Problem): string {
  const { file, line, column, message, fix } = problem;
  const position = [displayPath(file), line, column].filter((part) => part !== undefined).join(":");
  return `${position}: ${message}\n  Fix: ${fix}`;
}

/** Relative to the working folder where it lies inside it. */
export function displayPath(file: string): string {
  return path.isAbsolute(file) && isInside(process.cwd(), file)
    ? path.relative(process.cwd(), file) || "."
    : file;
}

export function isInside(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
