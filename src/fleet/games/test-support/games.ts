import path from "node:path";
import { type Files, tempFolder } from "../../settings/test-support/temp-folder.ts";
import { type BuiltGame, type BuiltPlace, formatProblem, type Loaded, loadGame } from "../index.ts";

export const emptyServer = "export default {};\n";
export const gameTable = '[game]\nid = "tick-tock"\nplaces = ["lobby", "arena"]\n';

export function place(name: string, toml: string): Files {
  return { [`${name}/place.toml`]: toml, [`${name}/server.ts`]: emptyServer };
}

/** A valid game of a lobby and an arena, with `changes` written over it. */
export function twoPlaces(changes: Files = {}): string {
  return tempFolder({ ...place("lobby", gameTable), ...place("arena", gameTable), ...changes });
}

export function gameOf({ game, problems }: Loaded): BuiltGame {
  if (!game || problems.length > 0) throw new Error(problems.map(formatProblem).join("\n"));
  return game;
}

export async function buildLobby(folder: string): Promise<BuiltPlace> {
  const lobby = gameOf(await loadGame(folder)).places.find(({ settings }) => settings.id === "lobby");
  if (!lobby) throw new Error("The game has no lobby.");
  return lobby;
}

/** Each problem on one line, as `lobby/place.toml:2 message => fix`. */
export async function problemsIn(folder: string, start = "."): Promise<string[]> {
  const { problems } = await loadGame(path.join(folder, start));
  return problems.map(({ file, line, message, fix }) => {
    const name = path.relative(folder, file).replaceAll(path.sep, "/") || ".";
    return `${name}${line ? `:${line}` : ""} ${message} => ${fix}`;
  });
}
