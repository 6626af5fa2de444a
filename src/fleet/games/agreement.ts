import path from "node:path";
import { show } from "../settings/check-settings.ts";
import { errorAt, type Problem } from "../settings/problem.ts";
import { fileNames } from "./folders.ts";
import type { PlaceFile } from "./place-file.ts";
import type { GameSettings } from "./types.ts";

/** A place whose file tells which places form its game. */
export type KnowingPlace = PlaceFile & { readonly game: GameSettings };

export function knowsGame(place: PlaceFile): place is KnowingPlace {
  return place.game !== undefined;
}

export function settingsPathOf({ folder }: PlaceFile): string {
  return path.join(path.basename(folder), fileNames.settings);
}

/** The place to believe: the one that most others agree with, then that lists the most, then is listed first. */
export function mostTrusted(places: readonly PlaceFile[]): KnowingPlace | undefined {
  const knowing = places.filter(knowsGame);
  const votes = new Map<string, number>();
  const ballots = knowing.map((place) => ({ place, ballot: JSON.stringify(comparable(place.game)) }));
  for (const { ballot } of ballots) votes.set(ballot, (votes.get(ballot) ?? 0) + 1);
  const ranked = ballots
    .map(({ place, ballot }) => ({ place, votes: votes.get(ballot) ?? 0 }))
    .sort(
      (a, b) =>
        b.votes - a.votes ||
        b.place.game.places.length - a.place.game.places.length ||
        turnOf(a.place) - turnOf(b.place),
    );
  return ranked[0]?.place;
}

function turnOf({ game, settings }: KnowingPlace): number {
  return game.places.includes(settings.id) ? game.places.indexOf(settings.id) : game.places.length;
}

// The order of `places` matters only through `start`, which is compared itself.
function comparable(game: GameSettings): GameSettings {
  return { ...game, places: game.places.toSorted() };
}

/** A setting whose default follows from another, and so differs whenever that one does. */
const derivedFrom: Partial<Record<keyof GameSettings, keyof GameSettings>> = { title: "id" };

/** Where `place` describes the game otherwise than `trusted` does, defaults included. */
export function disagreements(place: KnowingPlace, trusted: KnowingPlace): Problem[] {
  const source = settingsPathOf(trusted);
  if (!place.declared) {
    const message = `This place has no [game] table, but ${source} lists it in the game "${trusted.game.id}".`;
    return [errorAt(place.locate("game"), message, `Copy the [game] table from ${source}.`)];
  }

  const [mine, theirs] = [comparable(place.game), comparable(trusted.game)];
  const differs = (key: keyof GameSettings) => JSON.stringify(mine[key]) !== JSON.stringify(theirs[key]);
  const isDefault = (key: keyof GameSettings, of: PlaceFile) => of.declared?.[key] === undefined;
  const isEcho = (key: keyof GameSettings) => {
    const origin = derivedFrom[key];
    return origin !== undefined && differs(origin) && isDefault(key, place) && isDefault(key, trusted);
  };
  const isReported = (key: string) =>
    [...place.problems, ...trusted.problems].some(({ setting }) => setting === `game.${key}`);
  const describe = (key: keyof GameSettings, of: KnowingPlace) =>
    `${show(of.game[key])}${isDefault(key, of) ? " (by default)" : ""}`;

  return (Object.keys(mine) as (keyof GameSettings)[])
    .filter((key) => differs(key) && !isEcho(key) && !isReported(key))
    .map((key) =>
      errorAt(
        place.locate(`game.${key}`),
        `game.${key} is ${describe(key, place)} here, but ${describe(key, trusted)} in ${source}.`,
        `Give every place the same [game] table, for example with ${key} = ${show(trusted.game[key])}`,
      ),
    );
}
