import type { ClientScript } from "playhall/client";
import type { PlaceManifest } from "../../src/fleet/pages/manifest.ts";
import { gameUrl } from "../common/urls.ts";

/**
 * Loads the current build of a place's `client.ts`, and applies its styles until `signal` aborts.
 * Resolves to undefined if the place has none.
 */
export async function loadScript(
  gameId: string,
  placeId: string,
  signal: AbortSignal,
): Promise<ClientScript | undefined> {
  const manifestUrl = gameUrl(gameId, `/places/${encodeURIComponent(placeId)}/manifest.json`);
  const response = await fetch(manifestUrl, { signal });
  if (!response.ok)
    throw new Error(`Its list of files could not be fetched (HTTP status ${response.status}).`);
  const { script, styles }: PlaceManifest = await response.json();
  if (script === undefined) return undefined;

  const [module] = await Promise.all([
    import(new URL(script, manifestUrl).href) as Promise<{ default?: unknown }>,
    ...styles.map((name) => applyStyles(new URL(name, manifestUrl), signal)),
  ]);
  if (typeof module.default !== "function") {
    throw new Error("client.ts must export default defineClient(contract, (stage) => { … }).");
  }
  return module.default as ClientScript;
}

function applyStyles(url: URL, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: url.href });
    link.addEventListener("load", () => resolve());
    link.addEventListener("error", () => reject(new Error(`The style sheet ${url} could not be fetched.`)));
    signal.addEventListener("abort", () => {
      link.remove();
      reject(signal.reason);
    });
    document.head.append(link);
  });
}
