import * as serverExports from "../../script-api/server.ts";
import * as sharedExports from "../../script-api/shared.ts";
import type { RunnablePlace } from "../../server/context.ts";
import { openScript } from "../games/open-script.ts";
import type { BuiltGame, PlaceSettings, ServerBundle } from "../games/types.ts";
import { clientBuildOf } from "../listing.ts";

/** What "playhall" means in a server script: this running copy, whatever is installed beside the game. */
export const scriptModules: Record<string, object> = {
  playhall: serverExports,
  "playhall/shared": sharedExports,
};

/** All that a worker needs to run a place, as plain data. */
export interface PlacePackage extends PlaceSettings {
  readonly gameId: string;
  readonly places: readonly string[];
  readonly build: string;
  readonly bundle: ServerBundle;
}

export function packPlaces({ settings: game, places }: BuiltGame): PlacePackage[] {
  return places.map((place) => ({
    ...place.settings,
    gameId: game.id,
    places: game.places,
    build: clientBuildOf(place),
    bundle: place.server,
  }));
}

export function openPlace({ bundle, ...place }: PlacePackage): RunnablePlace {
  return { ...place, ...openScript(bundle, scriptModules) };
}
