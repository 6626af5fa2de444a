import { type FSWatcher, fstatSync, readdirSync, statSync, watch } from "node:fs";
import path from "node:path";
import { type Cancel, type Clock, systemClock } from "../../core/clock.ts";
import { isInside } from "../settings/problem.ts";
import { isInPackage, isToolName } from "./folders.ts";
import type { Loaded } from "./types.ts";

export type Watched = Pick<Loaded, "folder" | "sources">;

export interface WatchOptions {
  /** Called once a burst of changes has ended, with the paths that changed. */
  onChange(paths: readonly string[]): void;
  /** Called when a folder cannot be watched, as when the system's limit is reached. The others still are. */
  onError?(error: unknown): void;
  /** Folders whose changes never count, such as the fleet's data. */
  readonly ignore?: readonly string[];
  /** The descriptors that this process writes to, whose files never count. Default: stdout and stderr. */
  readonly outputs?: readonly number[];
  readonly clock?: Clock;
}

export interface SourceWatcher {
  /** Replaces what is watched. Call it after each load. */
  update(games: readonly Watched[]): void;
  close(): void;
}

/** Long enough for an editor's save, or a formatter's after it, to count as one change. */
const quietSeconds = 0.08;

// On Linux, Node imitates a recursive watch by watching every file, those in node_modules too.
const watchesTrees = process.platform === "darwin" || process.platform === "win32";

/** Watches the games' folders and their sources elsewhere. */
export function watchSources(games: readonly Watched[], options: WatchOptions): SourceWatcher {
  const { clock = systemClock, ignore = [], outputs = [1, 2] } = options;
  const changed = new Set<string>();
  let scope = new Scope(games, ignore);
  let watchers: FSWatcher[] = [];
  let cancelReport: Cancel | undefined;
  let closed = false;

  function notice(file: string, event: string): void {
    // Windows reports a folder as changed whenever something in it is, even something ignored.
    if (!scope.includes(file) || (event === "change" && isFolder(file))) return;
    // Otherwise the line that reports one reload would cause the next.
    if (outputs.some((descriptor) => isOpenAs(descriptor, file))) return;
    changed.add(file);
    cancelReport?.();
    cancelReport = clock.after(quietSeconds, () => {
      const paths = [...changed].sort();
      changed.clear();
      rewatch();
      options.onChange(paths);
    });
  }

  // Folders, not files: a watch on a file is lost when an editor saves by renaming another over it.
  function open(folder: string, recursive: boolean): FSWatcher[] {
    const fail = (error: unknown) => isFolder(folder) && options.onError?.(error);
    try {
      const watcher = watch(folder, { recursive }, (event, name) =>
        notice(path.join(folder, name ?? ""), event),
      );
      return [watcher.on("error", fail)];
    } catch (error) {
      fail(error);
      return [];
    }
  }

  // All anew, since a folder may have been replaced by another of its name. The old ones close last: no gap.
  function rewatch(): void {
    if (closed) return;
    const previous = watchers;
    const trees = watchesTrees ? scope.folders : [];
    const single = new Set([...scope.parents(), ...(watchesTrees ? [] : scope.everyFolder())]);
    watchers = [
      ...trees.flatMap((tree) => open(tree, true)),
      ...[...single].flatMap((dir) => open(dir, false)),
    ];
    for (const watcher of previous) watcher.close();
  }

  rewatch();
  return {
    update(next) {
      scope = new Scope(next, ignore);
      rewatch();
    },
    close() {
      closed = true;
      cancelReport?.();
      for (const watcher of watchers) watcher.close();
    },
  };
}

/** Which paths count. */
class Scope {
  readonly folders: readonly string[];
  readonly #sources: ReadonlySet<string>;
  readonly #ignored: readonly string[];

  constructor(games: readonly Watched[], ignore: readonly string[]) {
    this.folders = games.map(({ folder }) => path.resolve(folder));
    this.#sources = new Set(games.flatMap(({ sources }) => sources).filter((file) => !isInPackage(file)));
    this.#ignored = ignore.map((folder) => path.resolve(folder));
  }

  includes(file: string): boolean {
    if (this.#sources.has(file)) return true;
    if (isLogOrNote(path.basename(file)) && !isFolder(file)) return false;
    if (this.#ignored.some((folder) => isInside(folder, file))) return false;
    return this.folders.some(
      (folder) => isInside(folder, file) && !path.relative(folder, file).split(path.sep).some(isLitter),
    );
  }

  /** The folders in which the sources, and the games' folders themselves, come and go. */
  parents(): string[] {
    return [...this.#sources, ...this.folders].map((file) => path.dirname(file));
  }

  everyFolder(): string[] {
    const found = new Set(this.folders);
    for (const folder of found) {
      for (const child of subfolders(folder)) if (this.includes(child)) found.add(child);
    }
    return [...found];
  }
}

/** Tools' folders, and the files that editors keep beside the one being edited. 4913 is Vim's. */
function isLitter(name: string): boolean {
  return isToolName(name) || /~$|^#.*#$|\.(sw[a-p]|tmp)$|___jb_|^4913$|^Thumbs\.db$/.test(name);
}

/** Any other file may be data that a script reads as it runs, a `.txt` too. */
function isLogOrNote(name: string): boolean {
  return /\.(log(\.\d+)?|md|markdown)$|^nohup\.out$|^(readme|notes|todo|changelog|license)(\.txt)?$/i.test(
    name,
  );
}

function isOpenAs(descriptor: number, file: string): boolean {
  try {
    const [open, named] = [fstatSync(descriptor, { bigint: true }), statSync(file, { bigint: true })];
    return open.isFile() && open.dev === named.dev && open.ino === named.ino;
  } catch {
    return false;
  }
}

function subfolders(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory()).map((entry) => path.join(folder, entry.name));
  } catch {
    return [];
  }
}

function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory();
  } catch {
    return false;
  }
}
