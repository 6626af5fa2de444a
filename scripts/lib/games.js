import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";

/** The folders directly in `folder` that are a place, or have one directly inside. */
export function gamesIn(folder) {
  const isPlace = (dir) => existsSync(path.join(dir, "place.toml"));
  return subfolders(folder).filter((dir) => isPlace(dir) || subfolders(dir).some(isPlace));
}

function subfolders(folder) {
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => !name.startsWith(".") && name !== "node_modules")
    .sort()
    .map((name) => path.join(folder, name))
    .filter((entry) => statSync(entry, { throwIfNoEntry: false })?.isDirectory());
}
