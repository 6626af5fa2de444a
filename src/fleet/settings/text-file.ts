import { readFile, stat } from "node:fs/promises";
import { messageOf } from "../../core/errors.ts";
import { errorAt, type Problem } from "./problem.ts";

/** What was read, or why it could not be. */
export type Read<T> = { value: T; problem?: undefined } | { value?: undefined; problem: Problem };

export async function readBytes(file: string, maxBytes: number): Promise<Read<Buffer>> {
  const refuse = (message: string, fix: string) => ({ problem: errorAt({ file }, message, fix) });
  try {
    const stats = await stat(file);
    if (stats.isDirectory()) return refuse("This is a folder, not a file.", "Put a file of this name here.");
    if (stats.size > maxBytes) {
      return refuse(`This file has ${stats.size} bytes.`, `Keep it to ${maxBytes} bytes at most.`);
    }
    return { value: await readFile(file) };
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT"
      ? refuse("This file does not exist.", "Create it, or correct the path.")
      : refuse(`This file cannot be read: ${messageOf(error)}`, "Check its path and permissions.");
  }
}

/** Reads UTF-8 or UTF-16, with or without a byte-order mark. Other encodings cannot be told apart. */
export async function readText(file: string, maxBytes: number): Promise<Read<string>> {
  const { value: bytes, problem } = await readBytes(file, maxBytes);
  if (problem) return { problem };
  const encoding = encodingOf(bytes);
  try {
    return { value: new TextDecoder(encoding, { fatal: true }).decode(bytes) };
  } catch {
    const lines = new TextDecoder(encoding).decode(bytes).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    const message = `This line is not valid ${encoding.toUpperCase()} text.`;
    return { problem: errorAt({ file, line }, message, "Save the file with the encoding UTF-8.") };
  }
}

// Without a mark, UTF-16 shows in the zero half of its first character.
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || first === 0) return "utf-16be";
  return "utf-8";
}
