import { JsonType } from "./blobs.ts";
import { FieldType, type Purpose, type Visibility } from "./field-type.ts";
import type { OptionalShapes } from "./inference.ts";
import { invalidSchema } from "./refusal.ts";

export class OptionalType<T extends FieldType = FieldType> extends FieldType<OptionalShapes<T>> {
  declare readonly "~optional": true;
  readonly inner: T;
  // Taken over from the inner type, so that `t.optional(t.string().private())` is as secret as it looks.
  override readonly visibility: Visibility;
  override readonly preset: unknown;

  constructor(inner: T) {
    super([inner]);
    if (inner instanceof OptionalType) throw invalidSchema("t.optional cannot hold another t.optional");
    this.inner = inner;
    this.visibility = inner.visibility;
    this.preset = inner.preset;
  }

  protected get zero(): unknown {
    return undefined;
  }

  /** Null counts too, because JSON turns an undefined list item into it. */
  isAbsent(input: unknown): boolean {
    return input === undefined || (input === null && !(this.inner instanceof JsonType));
  }

  copy(input: unknown, purpose: Purpose): unknown {
    return this.isAbsent(input) ? undefined : this.inner.copy(input, purpose);
  }
}

/** The type of a value that is present. */
export function required(type: FieldType): FieldType {
  return type instanceof OptionalType ? type.inner : type;
}
