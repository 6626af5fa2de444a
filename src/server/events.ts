import type { Contract } from "../protocol/contract.ts";
import type { EmitOptions } from "./api.ts";
import type { Roster } from "./roster.ts";
import { playerIds } from "./selection.ts";
import { findSchema, serializeForClient, validate } from "./validate.ts";

/** Validates an event, writes it once, and queues it for its recipients alone. */
export function emitEvent(
  contract: Contract,
  roster: Roster,
  name: string,
  value: unknown,
  options: EmitOptions = {},
): void {
  const subject = `Event "${name}"`;
  const data = validate(findSchema(contract.events, "event", name), value, "invalid-value", subject);
  const note = serializeForClient({ type: "event", name, data }, subject);
  const excluded = playerIds(options.except ?? []);
  // `{ to: players.get(id) }` for someone who has left must not tell everyone their secret.
  const recipients = "to" in options ? playerIds(options.to ?? []) : roster.seats.keys();
  for (const id of recipients) {
    if (!excluded.has(id)) roster.seats.get(id)?.connection?.queueJson(note);
  }
}
