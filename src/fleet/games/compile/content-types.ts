import path from "node:path";

/** Files that a client script imports as URLs, by extension. */
const assetTypes: Readonly<Record<string, string>> = {
  avif: "image/avif",
  bmp: "image/bmp",
  gif: "image/gif",
  ico: "image/x-icon",
  jpeg: "image/jpeg",
  jpg: "image/jpeg",
  png: "image/png",
  svg: "image/svg+xml",
  webp: "image/webp",

  aac: "audio/aac",
  flac: "audio/flac",
  m4a: "audio/mp4",
  mp3: "audio/mpeg",
  ogg: "audio/ogg",
  opus: "audio/ogg",
  wav: "audio/wav",
  mp4: "video/mp4",
  webm: "video/webm",

  eot: "application/vnd.ms-fontobject",
  otf: "font/otf",
  ttf: "font/ttf",
  woff: "font/woff",
  woff2: "font/woff2",

  bin: "application/octet-stream",
  glb: "model/gltf-binary",
  wasm: "application/wasm",
};

const codeTypes: Readonly<Record<string, string>> = {
  css: "text/css; charset=utf-8",
  js: "text/javascript; charset=utf-8",
  map: "application/json; charset=utf-8",
};

export const assetPattern: RegExp = new RegExp(`\\.(${Object.keys(assetTypes).join("|")})$`, "i");

export function contentTypeOf(file: string): string {
  const extension = path.extname(file).slice(1).toLowerCase();
  return codeTypes[extension] ?? assetTypes[extension] ?? "application/octet-stream";
}
