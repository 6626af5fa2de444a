import { findOnPath, thisMachine } from "./machine.js";

const commands = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

export const howToGetChromium =
  "Install Chromium or Chrome (on Debian: sudo apt-get install chromium), or set PLAYHALL_CHROMIUM to its executable.";

/** The executable of a Chromium browser, if there is one. Throws if PLAYHALL_CHROMIUM names none. */
export function findChromium(machine = thisMachine) {
  const named = machine.env.PLAYHALL_CHROMIUM;
  if (named) {
    const file = /[\\/]/.test(named) ? named : findOnPath(named, machine);
    if (file && machine.isExecutable(file)) return file;
    throw new Error(
      `PLAYHALL_CHROMIUM is "${named}", which is not an executable file. Correct it or unset it.`,
    );
  }
  const onPath = commands.map((command) => findOnPath(command, machine)).find(Boolean);
  return onPath ?? usualLocations(machine).find(machine.isExecutable);
}

function usualLocations({ platform, env }) {
  if (platform === "darwin") {
    return ["Chromium", "Google Chrome", "Microsoft Edge"].flatMap((app) =>
      ["", env.HOME ?? ""].map((home) => `${home}/Applications/${app}.app/Contents/MacOS/${app}`),
    );
  }
  if (platform === "win32") {
    const folders = [env.LOCALAPPDATA, env.PROGRAMFILES, env["PROGRAMFILES(X86)"]].filter(Boolean);
    return [
      "Chromium\\Application\\chrome.exe",
      "Google\\Chrome\\Application\\chrome.exe",
      "Microsoft\\Edge\\Application\\msedge.exe",
    ].flatMap((file) => folders.map((folder) => `${folder}\\${file}`));
  }
  return [];
}
