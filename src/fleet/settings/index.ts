export { type FleetSettings, type LogLevel, type SettingOption, settingOptions } from "./fleet-table.ts";
export { resolveSettings, type SettingSources } from "./resolve-settings.ts";
