import { realpath } from "node:fs/promises";
import path from "node:path";
import type { BuildOptions, OutputFile } from "esbuild";
import { isInside } from "../../settings/problem.ts";
import type { Findings } from "../findings.ts";
import { fileNames } from "../folders.ts";
import type { ClientBundle, ClientFile } from "../types.ts";
import { assets } from "./assets.ts";
import { bundle } from "./bundler.ts";
import { clientImports, clientModules } from "./client-imports.ts";
import { contentTypeOf } from "./content-types.ts";
import { checkedExports, exportedNames } from "./playhall-exports.ts";
import { mapSources } from "./source-maps.ts";

const forBrowsers: BuildOptions = { platform: "browser", target: "es2022" };

const forServing: BuildOptions = {
  // Besides its size, unminified output names each module by its path on this machine.
  minify: true,
  sourcemap: "linked",
  entryNames: "client-[hash]",
  // A file's own name could need escaping in a URL.
  assetNames: "asset-[hash]",
};

/** Bundles `client.ts` as an ES module, with the styles and assets that it imports. */
export async function compileClient(
  clientFile: string,
  findings: Findings,
): Promise<ClientBundle | undefined> {
  const folder = await realpath(path.dirname(clientFile));
  const serverFile = path.join(folder, fileNames.server);
  const ownServer = await realpath(serverFile).catch(() => serverFile);
  const entry = path.join(folder, fileNames.client);
  const plugins = [assets(folder, findings), clientImports(ownServer)];
  const checked = [checkedExports(clientModules, await exportedNames()), ...plugins];
  if (!(await bundle(entry, { ...forBrowsers, plugins: checked }, findings))) return undefined;
  const output = await bundle(entry, { ...forBrowsers, ...forServing, plugins }, findings);
  if (!output) return undefined;

  const files = new Map(
    output.outputFiles.map((file) => [path.basename(file.path), toClientFile(file, folder)]),
  );
  const names = [...files.keys()];
  const script = names.find((name) => name.endsWith(".js"));
  if (script === undefined) throw new Error(`esbuild made no script from ${clientFile}`);
  return { script, styles: names.filter((name) => name.endsWith(".css")), files };
}

function toClientFile(file: OutputFile, folder: string): ClientFile {
  const body = file.path.endsWith(".map")
    ? Buffer.from(mapSources(file.text, folder, (source) => publicName(source, folder)))
    : file.contents;
  return { contentType: contentTypeOf(file.path), body };
}

/** What the browser's debugger calls a source: enough to know it by, and nothing of where the game is kept. */
function publicName(source: string, placeFolder: string): string {
  const parts = source.split(path.sep);
  if (parts.includes("node_modules")) return parts.slice(parts.lastIndexOf("node_modules")).join("/");
  if (!isInside(path.dirname(placeFolder), source)) return `outside/${path.basename(source)}`;
  return path.relative(placeFolder, source).replaceAll(path.sep, "/");
}
