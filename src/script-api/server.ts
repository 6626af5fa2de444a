// `playhall`: what a server script may import. Workers hand scripts this very module.

export type { Reservation, TeleportTarget } from "../protocol/fleet-api.ts";
export type { Lifetime } from "../routines/lifetime.ts";
export type {
  Closing,
  EmitOptions,
  LeaveReason,
  Player,
  PlayerSelection,
  Players,
  Server,
  ServerStatus,
} from "../server/api.ts";
export {
  type DurableOptions,
  definePlace,
  type PlaceDefinition,
  type PlaceOptions,
} from "../server/define-place.ts";
export { defineRoutine } from "../server/define-routine.ts";
export type { GameRandom } from "../server/game-random.ts";
export type { Operation, Routine, Run, Scope, Steps, Wait } from "../server/routine-api.ts";
export type { View } from "../state/index.ts";
export * from "./shared.ts";
