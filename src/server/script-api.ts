import type { Signal } from "../core/signal.ts";
import type { Contract } from "../protocol/contract.ts";
import type { ServerSpec } from "../protocol/fleet-api.ts";
import type { StructType, Tracker } from "../state/index.ts";
import type { EmitOptions, Server } from "./api.ts";
import type { CloseHandlers } from "./close-handlers.ts";
import type { RunnablePlace } from "./context.ts";
import { emitEvent } from "./events.ts";
import type { Messages } from "./messages.ts";
import type { Roster } from "./roster.ts";
import { playerId } from "./selection.ts";
import type { Timers } from "./timers.ts";
import type { Travel } from "./travel.ts";

interface ServerParts {
  readonly spec: ServerSpec;
  readonly place: RunnablePlace;
  readonly contract: Contract;
  readonly tracker: Tracker<StructType>;
  readonly roster: Roster;
  readonly messages: Messages;
  readonly travel: Travel;
  readonly timers: Timers;
  readonly ticked: Signal<[dt: number]>;
  readonly closeHandlers: CloseHandlers;
  close(): Promise<void>;
}

/** The `server` that a script gets. It is frozen so that `server.state = …` fails rather than goes unsent. */
export function createScriptApi(parts: ServerParts): Server {
  const { spec, place, contract, tracker, roster, messages, travel, timers, closeHandlers } = parts;
  const server: Server = {
    id: spec.id,
    placeId: spec.placeId,
    gameId: spec.gameId,
    reservedCode: spec.reservedCode,
    maxPlayers: place.maxPlayers,
    tickRate: place.tickRate,
    state: tracker.state,
    ticked: parts.ticked,
    players: {
      list: () => Array.from(roster.seats.values(), (seat) => seat.player),
      get: (id) => roster.seats.get(id)?.player,
      joined: roster.joined,
      arrived: roster.arrived,
      dropped: roster.dropped,
      returned: roster.returned,
      left: roster.left,
    },
    fleet: { reserve: (placeId) => travel.reserve(placeId) },
    handle: (name, handler) => messages.handle(name, handler),
    emit: (name: string, data?: unknown, options?: EmitOptions) =>
      emitEvent(contract, roster, name, data, options),
    setOwner: (struct, player) =>
      tracker.setOwner(struct, player === undefined ? undefined : playerId(player)),
    teleport: (players, target, data) => travel.teleport(players, target, data),
    after: (seconds, handler) => timers.after(seconds, handler),
    every: (seconds, handler) => timers.every(seconds, handler),
    onClose: (handler) => closeHandlers.add(handler),
    close: parts.close,
  };
  return Object.freeze(server);
}
