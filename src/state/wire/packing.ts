import { maxBitsWithoutDifference } from "./format.ts";

/**
 * How one kind of number travels: as a count of steps from a minimum, or as a float. One class serves every
 * number type, so the loops that encode them see one shape, however many types a game has.
 */
export class Packing {
  // `declare`, here and in other hot classes, spares a field from starting as undefined. V8 can then store it
  // unboxed, and fold it into generated code as a constant.
  declare readonly isFloat: boolean;
  declare readonly bits: number;
  declare readonly maxCode: number;
  declare readonly usesDifferences: boolean;
  declare private readonly min: number;
  declare private readonly max: number;
  declare private readonly stepsPerUnit: number;

  private constructor(floatBits: number | undefined, min: number, max: number, step: number) {
    this.isFloat = floatBits !== undefined;
    this.maxCode = stepsBetween(min, max, step);
    this.bits = floatBits ?? 32 - Math.clz32(this.maxCode);
    this.usesDifferences = !this.isFloat && this.bits > maxBitsWithoutDifference;
    this.min = min;
    this.max = max;
    this.stepsPerUnit = 1 / step;
  }

  static steps(min: number, max: number, step: number): Packing {
    return new Packing(undefined, min, max, step);
  }

  static float(bits: 32 | 64): Packing {
    return new Packing(bits, 0, 0, 1);
  }

  toCode(cell: number): number {
    if (this.isFloat) return cell;
    // A value clamped to the maximum must read as the maximum, even when the last step is a short one.
    return cell < this.max ? ((cell - this.min) * this.stepsPerUnit + 0.5) >>> 0 : this.maxCode;
  }
}

/** The last step may be short. The allowance keeps a rounding error in the division from adding one. */
export function stepsBetween(min: number, max: number, step: number): number {
  return min === max ? 0 : Math.max(1, Math.ceil((max - min) / step - 1e-6));
}
