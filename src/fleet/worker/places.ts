import * as sharedExports from "../../protocol/shared.ts";
import type { RunnablePlace } from "../../server/context.ts";
import * as serverExports from "../../server/exports.ts";
import { openScript } from "../games/open-script.ts";
import type { BuiltGame, PlaceSettings, ServerBundle } from "../games/types.ts";

/** What "playhall" means in a server script: this running copy, whatever is installed beside the game. */
export const scriptModules: Record<string, object> = {
  playhall: serverExports,
  "playhall/shared": sharedExports,
};

/** All that a worker needs to run a place, as plain data. */
export interface PlacePackage extends PlaceSettings {
  readonly gameId: string;
  readonly places: readonly string[];
  readonly bundle: ServerBundle;
}

export function packPlaces({ settings: game, places }: BuiltGame): PlacePackage[] {
  return places.map(({ settings, server }) => ({
    ...settings,
    gameId: game.id,
    places: game.places,
    bundle: server,
  }));
}

export function openPlace({ bundle, ...place }: PlacePackage): RunnablePlace {
  return { ...place, ...openScript(bundle, scriptModules) };
}
