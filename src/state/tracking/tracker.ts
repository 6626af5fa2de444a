import { PlayhallError } from "../../core/errors.ts";
import { describeValue } from "../../core/storable.ts";
import { type CodecKind, chooseCodec } from "../codec-kind.ts";
import { checkStateSchema } from "../schema/description.ts";
import type { Infer } from "../schema/inference.ts";
import type { StructType } from "../schema/structs.ts";
import { BitWriter } from "../wire/bit-writer.ts";
import { enableCreate } from "./blueprint.ts";
import { Intake } from "./intake.ts";
import type { Parent } from "./node.ts";
import { type StructNode, structNodeOf } from "./struct-node.ts";
import { PlayerView, type View } from "./view.ts";
import { Walk } from "./walk.ts";

export interface TrackerOptions {
  /** By default, generated wherever `new Function` works. */
  readonly codec?: CodecKind | undefined;
  /** Called when `changed` turns true, from inside the assignment. It should only schedule work. */
  readonly onChange?: (() => void) | undefined;
  /** What the paths in error messages start with. By default, `"state"`. */
  readonly rootName?: string | undefined;
}

/** One server's state, and the patches that keep its players in step with it. */
export interface Tracker<S extends StructType = StructType> {
  readonly state: Infer<S>;
  /** Whether any value, owner or view has changed since the last commit. */
  readonly changed: boolean;
  /**
   * Gives a struct, and all inside it that has no owner of its own, to a player. With `undefined` it goes
   * back to the nearest owner above it.
   *
   * @throws `invalid-argument` unless `struct` is a live struct.
   */
  setOwner(struct: object, playerId: string | undefined): void;
  addViewer(playerId: string): Viewer;
  /** Seals the changes so far. It does nothing if there are none. */
  commit(): void;
}

/** One seated player. It outlives their connections. */
export interface Viewer {
  readonly view: View;
  /**
   * All that this player may see of what has changed since their last patch, or undefined if that is nothing.
   * The first patch is a whole snapshot. Any number of commits may pass between calls, at no cost in memory.
   * Changes that are not yet committed are committed first.
   *
   * The bytes are never written again, and viewers who are due the same ones get the same array. Its `buffer`
   * holds other players' patches too, so send the array and never the buffer.
   */
  patch(): Uint8Array | undefined;
  /** Makes the next patch a whole snapshot, for a new connection. */
  reset(): void;
  /** Empties the view and ends the patches. */
  remove(): void;
}

/** The baseline of a viewer who holds nothing. */
const nothing = -1;

class StateTracker<S extends StructType> implements Tracker<S>, Parent {
  readonly state: Infer<S>;
  private readonly root: StructNode;
  private readonly rootName: string;
  private readonly onChange: (() => void) | undefined;
  private readonly latest = { number: 0, chunks: new BitWriter() };
  private readonly out = new BitWriter();
  /** The patches to the latest commit that more than one viewer could use, one at most for each baseline. */
  private shared: { readonly walk: Walk; readonly patch: Uint8Array | undefined }[] = [];

  constructor(schema: S, options: TrackerOptions) {
    checkStateSchema(schema);
    const codec = chooseCodec(options.codec);
    enableCreate(schema, codec);
    this.root = Intake.takeOne(codec, schema, schema.initial) as StructNode;
    this.root.parent = this;
    this.state = this.root.live as Infer<S>;
    this.rootName = options.rootName ?? "state";
    this.onChange = options.onChange;
    this.commit();
  }

  get changed(): boolean {
    return this.root.isTouched;
  }

  setOwner(struct: object, playerId: string | undefined): void {
    const node = structNodeOf(struct, "setOwner");
    if (playerId !== undefined && typeof playerId !== "string") {
      throw new PlayhallError(
        "invalid-argument",
        `An owner is a player's id, not ${describeValue(playerId)}`,
      );
    }
    node.setOwner(playerId);
  }

  addViewer(playerId: string): Viewer {
    const view = new PlayerView(playerId, this.root);
    let baseline = nothing;
    let isRemoved = false;
    return {
      view,
      patch: () => {
        this.commit();
        if (isRemoved || baseline === this.latest.number) return undefined;
        const patch = this.patchFrom(baseline, view);
        baseline = this.latest.number;
        return patch;
      },
      reset: () => {
        baseline = nothing;
      },
      remove: () => {
        isRemoved = true;
        view.close();
      },
    };
  }

  commit(): void {
    if (!this.root.isTouched) return;
    this.latest.number++;
    this.latest.chunks.rewind(0);
    this.shared = [];
    this.root.seal(this.latest);
  }

  childTouched(): void {
    this.onChange?.();
  }

  pathTo(): string {
    return this.rootName;
  }

  private patchFrom(baseline: number, view: PlayerView): Uint8Array | undefined {
    const known = this.shared.find(({ walk }) => walk.baseline === baseline);
    if (known?.walk.alsoSuits(view.playerId)) return known.patch;

    const { out, root } = this;
    const walk = new Walk(out, this.latest, baseline, view);
    let hasNews = true;
    out.rewind(0);
    if (out.flag(baseline === nothing)) root.writeWhole(walk, undefined);
    else hasNews = root.writeChanges(walk, undefined, false);
    const patch = hasNews ? out.finish() : undefined;
    if (known === undefined && walk.isShareable) this.shared.push({ walk, patch });
    return patch;
  }
}

/**
 * Makes a live state, with every field at its default.
 *
 * @throws `invalid-schema` unless `schema` is a struct.
 */
export function trackState<S extends StructType>(schema: S, options: TrackerOptions = {}): Tracker<S> {
  return new StateTracker(schema, options);
}
