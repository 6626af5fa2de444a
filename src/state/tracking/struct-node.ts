import type { Field, Layout, Properties } from "../schema/layout.ts";
import type { NumberType } from "../schema/numbers.ts";
import { required } from "../schema/optional.ts";
import { explain, pathStep, under } from "../schema/refusal.ts";
import type { StructType } from "../schema/structs.ts";
import { fieldEdit } from "../wire/format.ts";
import type { Packing } from "../wire/packing.ts";
import { SeriesWriter } from "../wire/series.ts";
import { assign } from "./assign.ts";
import type { Blueprint } from "./blueprint.ts";
import { Holding } from "./holding.ts";
import type { Intake } from "./intake.ts";
import { type Commit, StateNode, unsealed } from "./node.ts";
import { lowestBit } from "./slot-set.ts";
import type { Walk } from "./walk.ts";

/** Each packed field has its value, then its code as of the last commit, then the commit that changed that. */
export const cellsPerField = 3;
const codeOffset = 1;
const stampOffset = 2;

const noHoldings: readonly Holding[] = [];

export class StructNode extends StateNode {
  live: object;
  readonly blueprint: Blueprint;
  readonly layout: Layout;
  readonly loose: readonly Holding[];
  private readonly cells: number[];
  /** The packed fields assigned since the last commit, one bit each. */
  private dirty = 0;
  /** The packed fields whose codes changed in commit `changedAt`, and where that commit encoded them. */
  private mask = 0;
  private chunkStart = 0;
  private chunkLength = 0;
  /** The last commit in which anything changed in a loose field. */
  private looseAt: number = unsealed;
  private owner: string | undefined = undefined;
  private ownerAt = 0;

  constructor(blueprint: Blueprint, input: Properties, intake: Intake) {
    super(blueprint.codec);
    const { layout } = blueprint;
    this.blueprint = blueprint;
    this.layout = layout;
    this.cells = blueprint.cells.slice();
    for (const field of layout.packed) {
      const value = field.readFrom(input, undefined);
      if (value !== undefined) StructNode.initialize(this.cells, field, value);
    }
    this.loose = layout.loose.length === 0 ? noHoldings : this.takeLoose(input, intake);
    this.live = new blueprint.Live(this);
  }

  static initialize(cells: number[], { name, type, index }: Field<NumberType>, value: unknown): void {
    const cell = type.toCell(value);
    if (Number.isNaN(cell)) throw under(name, type.refuse(value));
    cells[index * cellsPerField] = cell;
    cells[index * cellsPerField + codeOffset] = type.packing.toCode(cell);
  }

  get type(): StructType {
    return this.blueprint.type;
  }

  cell(index: number): number {
    return this.cells[index * cellsPerField] as number;
  }

  /** `cell` is what the field's type made of `value`. */
  setPacked(index: number, cell: number, value: unknown): void {
    if (this.cells[index * cellsPerField] === cell) return;
    if (Number.isNaN(cell)) throw this.refusePacked(index, value);
    this.cells[index * cellsPerField] = cell;
    this.dirty |= 1 << index;
    if (!this.isTouched) this.touch();
  }

  setLoose(index: number, value: unknown): void {
    try {
      const { type } = this.layout.loose[index] as Field;
      if (!assign(this.loose[index] as Holding, type, value, this, index)) return;
    } catch (thrown) {
      throw explain(thrown, this.pathTo(index));
    }
    this.childTouched();
  }

  setOwner(owner: string | undefined): void {
    if (owner === this.owner) return;
    this.owner = owner;
    this.ownerAt = unsealed;
    this.touch();
  }

  childTouched(): void {
    this.looseAt = unsealed;
    this.touch();
  }

  pathTo(slot: number): string {
    return this.path + pathStep((this.layout.loose[slot] as Field).name);
  }

  seal(commit: Commit): void {
    const { cells } = this;
    const { chunks, number } = commit;
    const { packings } = this.layout;
    const chunkStart = chunks.length;
    let mask = 0;
    for (let rest = this.dirty; rest !== 0; rest &= rest - 1) {
      const index = lowestBit(rest);
      const at = index * cellsPerField;
      const packing = packings[index] as Packing;
      const code = packing.toCode(cells[at] as number);
      const previous = cells[at + codeOffset] as number;
      if (code === previous) continue;
      cells[at + codeOffset] = code;
      cells[at + stampOffset] = number;
      mask |= 1 << index;
      chunks.difference(packing, code, previous);
    }
    this.dirty = 0;
    this.mask = mask;
    this.chunkStart = chunkStart;
    this.chunkLength = chunks.length - chunkStart;
    this.isTouched = false;
    this.changedAt = number;
    if (this.ownerAt === unsealed) this.ownerAt = number;
    if (this.looseAt === unsealed) this.sealLoose(commit);
  }

  renew(): void {
    for (let at = stampOffset; at < this.cells.length; at += cellsPerField) this.cells[at] = 0;
    for (const holding of this.loose) holding.renew();
    this.looseAt = unsealed;
    this.ownerAt = 0;
    this.isTouched = true;
  }

  writeWhole(walk: Walk, inheritedOwner: string | undefined): void {
    const { out } = walk;
    const { packings, loose, sentLooseCount } = this.layout;
    for (let index = 0; index < packings.length; index++)
      out.code(packings[index] as Packing, this.code(index));
    const owner = this.owner ?? inheritedOwner;
    for (let index = 0; index < sentLooseCount; index++) {
      const { type } = loose[index] as Field;
      const holding = this.loose[index] as Holding;
      const isVisible = type.visibility === "public" || walk.isForOwner(owner);
      if (out.flag(isVisible && holding.value !== undefined)) walk.writeValue(required(type), holding, owner);
    }
  }

  writeChanges(walk: Walk, depth: number, inheritedOwner: string | undefined, handedOver: boolean): boolean {
    const { out, masks } = walk;
    const hasChunk = walk.isInStep && this.changedAt > walk.baseline;
    const mask = hasChunk ? this.mask : this.maskSince(walk.baseline);
    if (mask === masks[depth]) out.bits(1, 1);
    else out.bits(mask << 1, this.layout.packings.length + 1);
    if (hasChunk) out.copy(walk.chunks, this.chunkStart, this.chunkLength);
    else this.writeReplacements(walk, mask);
    const hasEdits =
      this.layout.sentLooseCount > 0 && this.writeLoose(walk, depth, inheritedOwner, handedOver);
    if (mask === 0 && !hasEdits) return false;
    masks[depth] = mask;
    return true;
  }

  private code(index: number): number {
    return this.cells[index * cellsPerField + codeOffset] as number;
  }

  private takeLoose(input: Properties, intake: Intake): Holding[] {
    return this.layout.loose.map((field) => {
      const holding = new Holding();
      const value = field.readFrom(input, field.type.initial);
      holding.hold(intake.takeAt(field.name, field.type, value), this, field.index);
      return holding;
    });
  }

  private refusePacked(index: number, value: unknown): unknown {
    const { name, type } = this.layout.packed[index] as Field<NumberType>;
    return explain(under(name, type.refuse(value)), this.path);
  }

  private sealLoose(commit: Commit): void {
    this.looseAt = commit.number;
    for (const holding of this.loose) holding.seal(commit);
  }

  private maskSince(baseline: number): number {
    let mask = 0;
    for (let index = 0; index < this.layout.packings.length; index++) {
      if ((this.cells[index * cellsPerField + stampOffset] as number) > baseline) mask |= 1 << index;
    }
    return mask;
  }

  private writeReplacements({ out }: Walk, mask: number): void {
    for (let rest = mask; rest !== 0; rest &= rest - 1) {
      const index = lowestBit(rest);
      out.replacement(this.layout.packings[index] as Packing, this.code(index));
    }
  }

  private writeLoose(
    walk: Walk,
    depth: number,
    inheritedOwner: string | undefined,
    inherited: boolean,
  ): boolean {
    const { out, baseline } = walk;
    const owner = this.owner ?? inheritedOwner;
    const handedOver = this.ownerAt > baseline || (inherited && this.owner === undefined);
    const series = new SeriesWriter(out);
    const count = handedOver || this.looseAt > baseline ? this.layout.sentLooseCount : 0;
    for (let index = 0; index < count; index++) {
      const { type } = this.layout.loose[index] as Field;
      const holding = this.loose[index] as Holding;
      const { node } = holding;
      const isGuarded = type.visibility === "owner";
      const isRegranted = isGuarded && handedOver;
      const isReplaced = isRegranted || holding.setAt > baseline;
      if (!isReplaced && !(node !== undefined && (handedOver || node.changedAt > baseline))) continue;
      const isVisible = !isGuarded || walk.isForOwner(owner);
      if (!isVisible && !isRegranted) continue;
      series.propose(index);
      let hasNews = true;
      if (!isVisible || holding.value === undefined) {
        out.bits(fieldEdit.cleared, 2);
      } else if (isReplaced) {
        out.bits(fieldEdit.replaced, 2);
        walk.writeValue(required(type), holding, owner);
      } else {
        out.bits(fieldEdit.changedInside, 2);
        hasNews = (node as StateNode).writeChanges(walk, depth + 1, owner, handedOver);
      }
      series.settle(index, hasNews);
    }
    return series.end();
  }
}
