import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import { run } from "./project.js";

/** What the set-up scripts know of a computer and may do to it. Tests pass one of their own. */
export const thisMachine = {
  env: process.env,
  platform: process.platform,
  isRoot: process.getuid?.() === 0,

  isExecutable(file) {
    try {
      accessSync(file, constants.X_OK);
      return statSync(file).isFile();
    } catch {
      return false;
    }
  },

  aptInstall(name) {
    const options = { env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } };
    // One unreachable source fails the update, though the install may well work.
    run("apt-get", ["update", "-qq"], options);
    run("apt-get", ["install", "-y", "-qq", "--no-install-recommends", name], options);
  },
};

export function findOnPath(name, { env, platform, isExecutable }) {
  const paths = platform === "win32" ? path.win32 : path.posix;
  const fileName = platform === "win32" ? `${name}.exe` : name;
  const folders = (env.PATH ?? "").split(paths.delimiter).filter(Boolean);
  return folders.map((folder) => paths.join(folder, fileName)).find(isExecutable);
}
