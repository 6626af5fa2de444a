// `playhall/shared`: what both sides of a game may import.

export { type ErrorCode, type Failure, PlayhallError } from "../core/errors.ts";
export type { Signal } from "../core/signal.ts";
export type { Storable } from "../core/storable.ts";
export { type FieldType, type Infer, type Mirrored, type Plain, type StructType, t } from "../state/index.ts";
export { type Contract, defineContract } from "./contract.ts";
