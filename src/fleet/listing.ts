import type { GameListing } from "../protocol/fleet-api.ts";
import type { BuiltGame } from "./games/types.ts";

/** A game as the catalog is told of it. */
export function listingOf({ settings: { id, title, description, start }, places }: BuiltGame): GameListing {
  return {
    id,
    title,
    description,
    start,
    places: places.map(({ settings }) => ({ id: settings.id, maxPlayers: settings.maxPlayers })),
  };
}
