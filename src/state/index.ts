export type { CodecKind } from "./codec-kind.ts";
export { createMirror, type Mirror, type MirrorOptions } from "./mirror/mirror.ts";
export { type CollectionWatch, type ListWatch, type StructWatch, watch } from "./mirror/watch.ts";
export { loadStruct } from "./saving/load.ts";
export { saveStruct } from "./saving/save.ts";
export { describeSchema, type SchemaDescription } from "./schema/description.ts";
export type { FieldType } from "./schema/field-type.ts";
export type {
  Infer,
  Input,
  LiveList,
  LiveMap,
  LiveSet,
  Mirrored,
  Plain,
  PlainCopy,
  PlainInput,
} from "./schema/inference.ts";
export { isSpreadStruct, isStateNode } from "./schema/links.ts";
export type { StructType } from "./schema/structs.ts";
export { t } from "./schema/t.ts";
export { toPlainFor } from "./tracking/plain-for.ts";
export {
  type Tracker,
  type TrackerOptions,
  trackState,
  type Viewer,
} from "./tracking/tracker.ts";
export type { View } from "./tracking/view.ts";
