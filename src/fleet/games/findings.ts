import type { Problem } from "../settings/problem.ts";

/** What one load has found so far. A file that several scripts import counts once, as do its problems. */
export class Findings {
  readonly #problems = new Map<string, Problem>();
  readonly #sources = new Set<string>();

  get problems(): Problem[] {
    return [...this.#problems.values()];
  }

  get sources(): string[] {
    return [...this.#sources].sort();
  }

  report(...problems: readonly Problem[]): void {
    for (const problem of problems) {
      this.#problems.set(
        JSON.stringify([problem.file, problem.line, problem.column, problem.message]),
        problem,
      );
    }
  }

  /** Notes files whose change, or appearance, could change the outcome. */
  dependOn(...files: readonly string[]): void {
    for (const file of files) this.#sources.add(file);
  }
}
