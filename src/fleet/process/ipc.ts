// What a fleet and its worker processes send each other.

import type { Upgrade } from "../../listeners/websocket.ts";
import type { FleetSettings } from "../settings/fleet-table.ts";
import type { PlacePackage } from "../worker/places.ts";
import type { FleetRules } from "../worker/worker.ts";
import type { CallMessage } from "./calls.ts";

export const megabyte: number = 2 ** 20;

export interface WorkerSetup {
  readonly places: readonly PlacePackage[];
  readonly fleet: FleetRules | undefined;
  readonly settings: Pick<FleetSettings, "logLevel" | "resumeTimeout" | "stallTimeout" | "workerMemory">;
}

/** It travels with the socket itself. */
export interface HandOff {
  readonly kind: "socket";
  readonly serverId: string;
  readonly upgrade: Upgrade;
}

export type ToWorker =
  CallMessage | HandOff | { readonly kind: "stop" } | { readonly kind: "setup"; readonly setup: WorkerSetup };

export type FromWorker =
  | CallMessage
  | { readonly kind: "ready" }
  /** A script could not be loaded. */
  | { readonly kind: "unfit"; readonly problems: readonly string[] }
  | { readonly kind: "socket-taken" };
