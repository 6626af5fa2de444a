import { type FleetSettings, resolveSettings } from "../fleet/settings/index.ts";

export type Flags = Readonly<Record<string, string | undefined>>;

export function settingsOf(flags: Flags): Promise<FleetSettings> {
  return resolveSettings({ flags, env: process.env, cwd: process.cwd() });
}
