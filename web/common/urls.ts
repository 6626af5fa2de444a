/** Where Playhall answers. Every bundle is served from `playhall/`, one folder below it. */
export const homeUrl: URL = new URL("../", import.meta.url);

export function gameUrl(gameId: string, path = ""): URL {
  return new URL(`games/${encodeURIComponent(gameId)}${path}`, homeUrl);
}
