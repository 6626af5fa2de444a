import { PlayhallError } from "../core/errors.ts";
import { describeValue } from "../core/storable.ts";
import type { Lifetime } from "../routines/lifetime.ts";
import type { Phases } from "../routines/phases.ts";
import type { ComponentAccess, Server } from "./api.ts";
import type { Blueprint } from "./blueprint.ts";
import { createGameRandom } from "./game-random.ts";
import type { ServerParts, Whole } from "./parts.ts";
import type { Scope } from "./routine-api.ts";
import { playerId } from "./selection.ts";
import { Travel } from "./travel.ts";

/** The `server` that a script gets. It is frozen so that `server.state = …` fails rather than goes unsent. */
export function createScriptApi(
  { spec, place, context, timers }: Blueprint,
  parts: ServerParts,
  whole: Whole,
): Server {
  const { roster, progress, components, broadcast } = parts;
  const { phases } = progress;
  const travel = new Travel(spec, place, context, roster);
  const forever = phases.scheduler.scope("forever");
  const server: Server = {
    id: spec.id,
    saveId: spec.saveId,
    placeId: spec.placeId,
    gameId: spec.gameId,
    reservedCode: spec.reservedCode,
    maxPlayers: place.maxPlayers,
    tickRate: place.tickRate,
    restored: whole.isRestored,
    state: parts.root.state as Server["state"],
    random: createGameRandom(parts.sequence, whole.wake),
    ticked: progress.ticked,
    phaseChanged: progress.phaseChanged,
    pauseChanged: progress.pauseChanged,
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
    components: {
      has: (component) => components.has(component),
      get: (component) => components.get(component),
      add: (component) => components.add(component),
      remove: (component) => components.remove(component),
    } as ComponentAccess,
    get status() {
      return progress.status;
    },
    get uptime() {
      parts.wasUptimeRead = true;
      return parts.uptime.seconds;
    },
    get now() {
      return context.clock.epochTime();
    },
    get phase() {
      return phases.current;
    },
    get paused() {
      return progress.isPaused;
    },
    get countdown() {
      return progress.countdown;
    },
    get tags() {
      return [...parts.tags];
    },
    start: () => progress.start(),
    setPhase: (phase) => progress.setPhase(phase),
    pause: () => progress.setPaused(true),
    resume: () => progress.setPaused(false),
    setCountdown: progress.setCountdown,
    setTags: (tags) => parts.tags.replace(tags),
    scope: (lifetime, name) =>
      phases.scheduler.scope(
        checkLifetime(lifetime, phases),
        name === undefined ? name : `game ${name}`,
      ) as Scope,
    handle: (name, handler) => forever.handle(name, handler),
    // An `onClose` handler must be able to wait, though the server's own clock has stopped.
    after: (seconds, handler) => (whole.isStopping() ? timers : forever).after(seconds, handler),
    every: (seconds, handler) => (whole.isStopping() ? timers : forever).every(seconds, handler),
    schedule: (routine, ...[options]) => forever.schedule(routine, options),
    emit: parts.emit,
    setOwner: (struct, player) =>
      broadcast.tracker.setOwner(struct, player === undefined ? undefined : playerId(player)),
    teleport: (players, target, data) => travel.teleport(players, target, data),
    save: whole.save,
    onClose: (handler) => parts.closeHandlers.add(handler),
    close: whole.close,
  };
  return Object.freeze(server);
}

function checkLifetime(lifetime: Lifetime, phases: Phases): Lifetime {
  if (lifetime === "forever" || lifetime === "phase" || lifetime === "forward") return lifetime;
  if (Array.isArray(lifetime?.during)) return { during: lifetime.during.map((phase) => phases.check(phase)) };
  throw new PlayhallError(
    "invalid-argument",
    `A lifetime is "forever", "phase", "forward" or { during: [phases] }, not ${describeValue(lifetime)}`,
  );
}
