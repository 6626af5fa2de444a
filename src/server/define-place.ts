import { PlayhallError } from "../core/errors.ts";
import { describeValue, isPlainObject } from "../core/storable.ts";
import { type Contract, defineContract } from "../protocol/contract.ts";
import type { Server } from "./api.ts";

export interface PlaceOptions<C extends Contract = Contract> {
  /** Runs on every start. No player joins and no tick runs until it has finished. */
  setup?(server: Server<C>): unknown;
}

/** What a `server.ts` exports by default. */
export interface PlaceDefinition<C extends Contract = Contract> extends PlaceOptions<C> {
  readonly kind: "place";
  readonly contract: C;
}

const optionNames = ["setup"];

/**
 * Gives a contract its server-side rules.
 *
 * @throws `invalid-schema` or `invalid-argument`.
 */
export function definePlace<C extends Contract>(
  contract: C,
  options: PlaceOptions<C> = {},
): PlaceDefinition<C> {
  if (!isPlainObject(contract) || "setup" in contract) {
    refuse("its first argument must be a contract from defineContract");
  }
  if (!isPlainObject(options)) refuse(`its options must be an object, got ${describeValue(options)}`);
  for (const name of Object.keys(options)) {
    if (!optionNames.includes(name))
      refuse(`"${name}" is not one of its options (${optionNames.join(", ")})`);
  }
  if (options.setup !== undefined && typeof options.setup !== "function") refuse("setup must be a function");
  return { ...options, kind: "place", contract: defineContract(contract) as C };
}

function refuse(reason: string): never {
  throw new PlayhallError("invalid-argument", `definePlace: ${reason}`);
}

export function assertPlaceDefinition(exported: unknown): asserts exported is PlaceDefinition {
  if (isPlainObject(exported) && exported.kind === "place") return;
  throw new PlayhallError(
    "invalid-game",
    `server.ts must export default definePlace(contract, { … }), but exports ${describeValue(exported)}`,
  );
}
