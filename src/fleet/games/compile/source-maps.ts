import path from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Rewrites the sources of a map that esbuild made for `folder`. `rename` is given absolute paths. */
export function mapSources(map: string, folder: string, rename: (file: string) => string): string {
  const payload: { sources: string[] } = JSON.parse(map);
  return JSON.stringify({ ...payload, sources: payload.sources.map((url) => rename(toPath(url, folder))) });
}

// Sources are URLs, so spaces and accents come escaped. Generated modules have a scheme of their own.
function toPath(source: string, folder: string): string {
  try {
    return fileURLToPath(new URL(source, pathToFileURL(folder + path.sep)));
  } catch {
    return path.join(folder, "<generated>");
  }
}
