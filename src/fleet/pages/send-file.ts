import { createHash } from "node:crypto";
import type { Context } from "hono";
import type { ClientFile } from "../games/types.ts";

/** How long a browser may keep a file: for good if its name carries a hash, or else while its ETag holds. */
export type Caching = "for-good" | "revalidate";

const cacheControl: Record<Caching, string> = {
  "for-good": "public, max-age=31536000, immutable",
  revalidate: "no-cache",
};

/** Answers requests with files from memory, hashing each file once. */
export class FileSender {
  // Weak, so that the files of a game go when `playhall dev` replaces it.
  readonly #tags = new WeakMap<ClientFile, string>();

  send(c: Context, file: ClientFile, caching: Caching): Response {
    const tag = this.#tagOf(file);
    c.header("ETag", tag);
    c.header("Cache-Control", cacheControl[caching]);
    // These files are public, and a page on another origin needs this to import a module.
    c.header("Access-Control-Allow-Origin", "*");
    // An SVG that is opened as a page could otherwise run scripts where players keep their tokens.
    if (file.contentType === "image/svg+xml") c.header("Content-Security-Policy", "script-src 'none'");

    if (c.req.header("If-None-Match")?.includes(tag)) return c.body(null, 304);
    return c.body(file.body as Uint8Array<ArrayBuffer>, 200, { "Content-Type": file.contentType });
  }

  #tagOf(file: ClientFile): string {
    const tag = this.#tags.get(file) ?? `"${createHash("sha256").update(file.body).digest("base64url")}"`;
    this.#tags.set(file, tag);
    return tag;
  }
}
