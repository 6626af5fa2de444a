/** What the game's page asks before each visit to a place. The names are of files beside the manifest. */
export interface PlaceManifest {
  /** Absent if the place has no `client.ts`. */
  readonly script?: string | undefined;
  readonly styles: readonly string[];
}
