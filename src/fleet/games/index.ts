export { formatProblem, type Problem } from "../settings/problem.ts";
export type * from "./types.ts";
