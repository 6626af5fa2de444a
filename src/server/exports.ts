// `playhall`: what a server script may import. Workers hand scripts this very module.

export type { Reservation, TeleportTarget } from "../protocol/fleet-api.ts";
export * from "../protocol/shared.ts";
export type { View } from "../state/index.ts";
export type { Closing, EmitOptions, LeaveReason, Player, PlayerSelection, Players, Server } from "./api.ts";
export { definePlace, type PlaceDefinition, type PlaceOptions } from "./define-place.ts";
