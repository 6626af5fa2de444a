import { readdir, readFile } from "node:fs/promises";
import { contentTypeOf } from "../games/compile/content-types.ts";
import type { ClientFile } from "../games/types.ts";

// This module lies three folders below the package, under src/ and under dist/ alike.
const folder = new URL("../../../dist/web/", import.meta.url);

/**
 * The built pages and browser runtime. They are read all at once on first use, so that no request ever
 * names a path on disk, and a later build cannot mix its chunks with these.
 */
export class WebFiles {
  #files: Promise<ReadonlyMap<string, ClientFile>> | undefined;

  async get(name: string): Promise<ClientFile | undefined> {
    this.#files ??= readAll().catch((cause) => {
      this.#files = undefined;
      throw new Error("Playhall's pages cannot be read. Build them with `npm run build`.", { cause });
    });
    return (await this.#files).get(name);
  }
}

async function readAll(): Promise<ReadonlyMap<string, ClientFile>> {
  const files = new Map<string, ClientFile>();
  for (const name of await readdir(folder)) {
    files.set(name, { contentType: contentTypeOf(name), body: await readFile(new URL(name, folder)) });
  }
  return files;
}
