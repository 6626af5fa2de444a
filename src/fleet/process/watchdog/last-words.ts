// A dying worker cannot use its IPC channel, which needs the event loop. It writes lines of JSON to a pipe instead.

import { writeSync } from "node:fs";
import type { Readable } from "node:stream";

export interface LastWords<Rescued> {
  readonly cause: "stall" | "memory" | "exit";
  /** The server whose script was running. */
  readonly serverId?: string | undefined;
  readonly stack?: string | undefined;
  readonly rescued?: Rescued;
}

export const lastWordsFd = 4;

const mostCharacters = 256_000_000;

/** Blocks until the fleet has taken them. Never throws: the fleet may be gone. */
export function sayLastWords(words: Partial<LastWords<unknown>>): void {
  const line = Buffer.from(`${JSON.stringify(words)}\n`);
  for (let written = 0; written < line.length; ) {
    try {
      written += writeSync(lastWordsFd, line, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return;
    }
  }
}

/** Call the result once the worker has ended. A line that was cut off is left out. */
export function readLastWords<Rescued>(pipe: Readable): () => LastWords<Rescued> | undefined {
  let text = "";
  pipe.setEncoding("utf8").on("error", () => {});
  pipe.on("data", (chunk: string) => {
    if (text.length < mostCharacters) text += chunk;
  });
  return () => {
    const lines = text.split("\n").slice(0, -1).flatMap(parseLine);
    return lines.length === 0 ? undefined : Object.assign({}, ...lines);
  };
}

// A script could have written anything to this descriptor.
function parseLine(line: string): object[] {
  try {
    return [JSON.parse(line)];
  } catch {
    return [];
  }
}
