import { PlayhallError } from "../core/errors.ts";
import { describeValue, isPlainObject } from "../core/storable.ts";
import type { Contract } from "../protocol/contract.ts";
import type { EmitOptions } from "./api.ts";
import { redact, serializeForClient } from "./outbound.ts";
import type { Roster } from "./roster.ts";
import { playerIds } from "./selection.ts";
import { findSchema, validate } from "./validate.ts";

/** Validates an event, writes it once, and queues it for its recipients alone. */
export function emitEvent(
  contract: Contract,
  roster: Roster,
  name: string,
  value: unknown,
  options: EmitOptions = {},
): void {
  checkOptions(options);
  const subject = `Event "${name}"`;
  const schema = findSchema(contract.events, "event", name);
  // `{ to: players.get(id) }` for someone who has left must not tell everyone their secret.
  const chosen = "to" in options ? playerIds(options.to ?? []) : undefined;
  const excluded = playerIds(options.except ?? []);
  const [soleRecipient] = chosen?.size === 1 ? chosen : [];
  const data = validate(schema, redact(value, soleRecipient, subject), "invalid-value", subject);
  const note = serializeForClient({ type: "event", name, data }, subject);
  for (const id of chosen ?? roster.seats.keys()) {
    if (!excluded.has(id)) roster.seats.get(id)?.connection?.queueJson(note);
  }
}

// A mistake here would otherwise send to everyone what was meant for one.
function checkOptions(options: EmitOptions): void {
  const stray = isPlainObject(options)
    ? Object.keys(options).find((key) => key !== "to" && key !== "except")
    : options;
  if (stray === undefined) return;
  throw new PlayhallError(
    "invalid-argument",
    `The options of emit are { to, except }, not ${describeValue(stray)}`,
  );
}
