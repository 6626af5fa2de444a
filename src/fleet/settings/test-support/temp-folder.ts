import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";

export type Files = Record<string, string | Uint8Array>;

/** A folder holding `files` until the test ends. Its path has a space and an accent, so every test covers those. */
export function tempFolder(files: Files = {}): string {
  const folder = realpathSync(mkdtempSync(path.join(tmpdir(), "playhall café ")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
}

/** `text` in each of the ways that editors save it. */
export function savedForms(text: string): [string, Uint8Array][] {
  const crlf = text.replaceAll("\n", "\r\n");
  return [
    ["CRLF", Buffer.from(crlf)],
    ["a byte-order mark", Buffer.from(`\uFEFF${text}`)],
    ["UTF-16", Buffer.from(`\uFEFF${crlf}`, "utf16le")],
    ["big-endian UTF-16", Buffer.from(`\uFEFF${crlf}`, "utf16le").swap16()],
    ["UTF-16 with no mark", Buffer.from(crlf, "utf16le")],
  ];
}
