import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";

/** A hash of the names and contents of the files in `names`, which may be files, folders or absent. */
export function fingerprint(folder, names, skip = () => false) {
  const hash = createHash("sha256");
  const add = (name) => {
    const file = path.join(folder, name);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats || skip(name)) return;
    if (stats.isDirectory()) for (const child of readdirSync(file).sort()) add(`${name}/${child}`);
    else hash.update(`${name}\0${stats.size}\0`).update(readFileSync(file));
  };
  for (const name of names) add(name);
  return hash.digest("hex");
}
