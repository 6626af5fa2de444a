import { limits } from "../../core/limits.ts";
import { listenHost, publicUrl } from "./addresses.ts";
import type { Setting } from "./check-settings.ts";
import { oneOf, seconds, textRule, wholeNumber } from "./rules.ts";

const logLevels = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof logLevels)[number];

export interface FleetSettings {
  /** 0 picks a free one. */
  readonly port: number;
  readonly host: string;
  /** The absolute path of the folder for SQLite and keys. */
  readonly data: string;
  readonly workers: number;
  readonly maxServers: number;
  /** Seconds for which a server may be empty before it stops. */
  readonly emptyTimeout: number;
  /** Seconds for which a restored server waits for its first player. */
  readonly resumeTimeout: number;
  /** Seconds for which a script may run without yielding. */
  readonly stallTimeout: number;
  /** In megabytes. */
  readonly workerMemory: number;
  /** An http or https URL with no slash at the end. */
  readonly publicAddress: string | undefined;
  readonly logLevel: LogLevel;
}

export type SettingName = keyof FleetSettings;

interface Row<T> extends Setting<NonNullable<T>> {
  /** What the help calls the flag's value. */
  readonly argument: string;
  readonly description: string;
  readonly default: T | ((cores: number) => T);
  /** What the help says, where the default is not a plain value. */
  readonly defaultInWords?: string;
}

const mostDefaultWorkers = 8;

/** Every setting of a fleet. Its flag, its variable and its key in `fleet.toml` all follow from its name. */
export const fleetTable: { readonly [Name in SettingName]: Row<FleetSettings[Name]> } = {
  port: {
    argument: "n",
    description: "the port to listen on; 0 picks a free one",
    rule: wholeNumber(0, 65_535),
    default: 7350,
    example: 7350,
  },
  host: {
    argument: "address",
    description: "the address to listen on; 0.0.0.0 lets other machines in",
    rule: listenHost,
    default: "127.0.0.1",
    example: "127.0.0.1",
  },
  data: {
    argument: "dir",
    description: "the folder for SQLite and keys",
    // A control character here is a Windows path that TOML read as escapes, as in "C:\temp".
    rule: textRule("a folder's path", (text) => (/^\P{Cc}+$/u.test(text) ? text : undefined)),
    default: ".playhall",
    example: ".playhall",
  },
  workers: {
    argument: "n",
    description: "how many processes run servers",
    rule: wholeNumber(1, limits.workers),
    default: (cores) => Math.min(cores, mostDefaultWorkers),
    defaultInWords: `one per core, at most ${mostDefaultWorkers}`,
    example: 4,
  },
  maxServers: {
    argument: "n",
    description: "the most servers to run at once",
    rule: wholeNumber(1, limits.serversPerFleet),
    default: 10_000,
    example: 10_000,
  },
  emptyTimeout: {
    argument: "seconds",
    description: "how long a server may be empty before it stops",
    rule: seconds(limits.emptyTimeoutSeconds),
    default: 60,
    example: 60,
  },
  resumeTimeout: {
    argument: "seconds",
    description: "how long a restored server waits for a player before it closes",
    rule: seconds(limits.resumeTimeoutSeconds),
    default: 600,
    example: 600,
  },
  stallTimeout: {
    argument: "seconds",
    description: "how long a script may run without yielding before its worker is replaced",
    rule: wholeNumber(1, limits.stallTimeoutSeconds),
    default: 2,
    example: 10,
  },
  workerMemory: {
    argument: "megabytes",
    description: "how much memory a worker may use before it is replaced",
    rule: wholeNumber(128, limits.workerMemoryMegabytes),
    default: 2048,
    example: 2048,
  },
  publicAddress: {
    argument: "url",
    description: "the URL or host:port by which players reach this fleet",
    rule: publicUrl,
    default: undefined,
    defaultInWords: "none",
    example: "https://play.example.com",
  },
  logLevel: {
    argument: "level",
    description: `how much to log: ${logLevels.join(", ")}`,
    rule: oneOf(logLevels),
    default: "info",
    example: "info",
  },
};

export const settingNames = Object.keys(fleetTable) as readonly SettingName[];

/** A setting as the command line declares it. */
export interface SettingOption {
  /** Its key in `flags`. */
  readonly name: SettingName | "config";
  /** Such as `--max-servers <n>`. */
  readonly flag: string;
  readonly variable: string;
  /** Ends with the default. */
  readonly description: string;
}

export function flagOf(name: string): string {
  return `--${name.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
}

export function variableOf(name: string): string {
  return `PLAYHALL_${name.replace(/[A-Z]/g, "_$&").toUpperCase()}`;
}

function option(
  name: SettingOption["name"],
  argument: string,
  purpose: string,
  fallback: unknown,
): SettingOption {
  const description = `${purpose} (default: ${fallback})`;
  return { name, flag: `${flagOf(name)} <${argument}>`, variable: variableOf(name), description };
}

export const settingOptions: readonly SettingOption[] = [
  ...settingNames.map((name) => {
    const row = fleetTable[name];
    return option(name, row.argument, row.description, row.defaultInWords ?? row.default);
  }),
  option("config", "file", "a TOML file of these settings", "fleet.toml, if there is one"),
];
