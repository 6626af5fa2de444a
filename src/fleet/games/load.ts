import { existsSync } from "node:fs";
import path from "node:path";
import { limits } from "../../core/limits.ts";
import type { Problem } from "../settings/problem.ts";
import { readBytes } from "../settings/text-file.ts";
import { compileClient } from "./compile/client.ts";
import { contentTypeOf } from "./compile/content-types.ts";
import { compileServer } from "./compile/server.ts";
import { Findings } from "./findings.ts";
import { fileNames, missingFile } from "./folders.ts";
import { findGame, findPlace, type Layout } from "./layout.ts";
import type { PlaceFile } from "./place-file.ts";
import type { BuiltPlace, ClientFile, Loaded, LoadOptions } from "./types.ts";

const coverNames = ["cover.svg", "cover.png", "cover.jpg", "cover.jpeg", "cover.webp"];

/** Reads, checks and compiles a game, given its folder or any one of its places. No script is run. */
export async function loadGame(dir: string, options: LoadOptions = {}): Promise<Loaded> {
  return build(await findGame(path.resolve(dir)), options);
}

/** As `loadGame`, for one place alone. Its siblings need not be there. */
export async function loadPlace(dir: string, options: LoadOptions = {}): Promise<Loaded> {
  return build(await findPlace(path.resolve(dir)), options);
}

async function build(layout: Layout, { clients = true }: LoadOptions): Promise<Loaded> {
  const { folder, game: settings } = layout;
  const findings = new Findings();
  findings.report(...layout.places.flatMap((place) => place.problems), ...layout.problems);

  const places: BuiltPlace[] = [];
  for (const place of layout.places) {
    const built = await buildPlace(place, clients, findings);
    if (built) places.push(built);
  }
  const cover = settings && (await readCover(layout, findings));

  const { problems, sources } = findings;
  const game = settings && !problems.some(isError) ? { settings, folder, places, cover } : undefined;
  return { game, problems, folder, sources, scripts: places.map((place) => place.server) };
}

function isError(problem: Problem): boolean {
  return problem.kind === "error";
}

async function buildPlace(
  place: PlaceFile,
  clients: boolean,
  findings: Findings,
): Promise<BuiltPlace | undefined> {
  const { folder, settings } = place;
  const serverFile = path.join(folder, fileNames.server);
  const clientFile = path.join(folder, fileNames.client);
  findings.dependOn(path.join(folder, fileNames.settings), serverFile);

  const hasServer = existsSync(serverFile);
  if (!hasServer) {
    const howToCreate = "Create it, with `export default definePlace(contract, { setup(server) {} })`.";
    findings.report(await missingFile(folder, fileNames.server, howToCreate));
  }
  const server = hasServer ? await compileServer(serverFile, findings) : undefined;
  const client = clients && existsSync(clientFile) ? await compileClient(clientFile, findings) : undefined;
  return server && { settings, server, client };
}

async function readCover({ folder, places }: Layout, findings: Findings): Promise<ClientFile | undefined> {
  // A game of one place may keep its cover in that place, whichever of the two folders was named.
  const folders = places.length === 1 ? [folder, ...places.map((place) => place.folder)] : [folder];
  const file = folders.flatMap((dir) => coverNames.map((name) => path.join(dir, name))).find(existsSync);
  if (file === undefined) return undefined;
  findings.dependOn(file);
  const { value: body, problem } = await readBytes(file, limits.clientFileBytes);
  if (problem) findings.report(problem);
  return body && { contentType: contentTypeOf(file), body };
}
