import { pino } from "pino";
import type { Log } from "../core/log.ts";
import type { LogLevel } from "./settings/fleet-table.ts";

/** A log on standard error: lines of JSON, or readable text on a terminal. */
export async function openLog(level: LogLevel): Promise<Log> {
  const options = { level, base: null, formatters: { level: (label: string) => ({ level: label }) } };
  if (!process.stderr.isTTY) return pino<never>(options, process.stderr);
  const { build } = await import("pino-pretty");
  return pino<never>(options, build({ destination: process.stderr, sync: true, errorLikeObjectKeys: [] }));
}
