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
  declare private readonly stepsPerUnit: number;

  private constructor(isFloat: boolean, bits: number, min: number, step: number, maxCode: number) {
    this.isFloat = isFloat;
    this.bits = bits;
    this.maxCode = maxCode;
    this.usesDifferences = !isFloat && bits > maxBitsWithoutDifference;
    this.min = min;
    this.stepsPerUnit = 1 / step;
  }

  static steps(min: number, step: number, maxCode: number): Packing {
    return new Packing(false, 32 - Math.clz32(maxCode), min, step, maxCode);
  }

  static float(bits: 32 | 64): Packing {
    return new Packing(true, bits, 0, 1, 0);
  }

  toCode(cell: number): number {
    return this.isFloat ? cell : ((cell - this.min) * this.stepsPerUnit + 0.5) >>> 0;
  }
}
