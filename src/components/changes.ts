// Events alone would not tell a client of every change: a dropped player misses them, and a crash can take a
// change back. So the state holds the truth, and an empty event only tells the client when to look at it.

import type { Signal } from "../core/signal.ts";
import type { RemoteComponent } from "../protocol/component.ts";
import type { EmitOptions, Server } from "../server/api.ts";
import type { Scope } from "../server/routine-api.ts";

interface Announcer {
  readonly server: Server;
  readonly scope: Scope;
  emit(name: "changed", data?: object, options?: EmitOptions): void;
}

/** Tells one player to look, or with no id everyone. */
export type Announce = (playerId?: string) => void;

/** Also announces by itself: when the component is added or removed, and to whoever returns. */
export function announceChanges(component: Announcer): Announce {
  const { server, scope } = component;
  const announce: Announce = (to) => component.emit("changed", {}, to === undefined ? {} : { to });
  scope.on(server.players.returned, ({ id }) => announce(id));
  scope.onClose(() => announce());
  announce();
  return announce;
}

/** The client's end: fires for each of `names` whose value differs from that at the last announcement. */
export function hearChanges<Name extends string, Value, Args extends unknown[]>(
  remote: Pick<RemoteComponent, "signal"> & { on(name: "changed", handler: () => unknown): unknown },
  names: readonly Name[],
  read: (name: Name) => Value,
  describe: (name: Name, value: Value, previous: Value) => Args,
): Signal<Args> {
  const changed = remote.signal<Args>();
  const seen = names.map((name) => ({ name, value: read(name) }));
  remote.on("changed", () => {
    for (const entry of seen) {
      const previous = entry.value;
      entry.value = read(entry.name);
      if (!isSame(entry.value, previous)) changed.emit(...describe(entry.name, entry.value, previous));
    }
  });
  return changed;
}

/** Compares plain values. */
export function isSame(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}
