import type { CodecKind } from "../codec-kind.ts";
import { freezeDeeply, JsonType } from "../schema/blobs.ts";
import { CollectionType, ListType, MapType } from "../schema/collections.ts";
import type { FieldType } from "../schema/field-type.ts";
import { draftLayoutOf } from "../schema/links.ts";
import { OptionalType } from "../schema/optional.ts";
import { type PathKey, under } from "../schema/refusal.ts";
import { propertiesOf, StructType, UnionType } from "../schema/structs.ts";
import { blueprintOf } from "./blueprint.ts";
import type { CollectionNode } from "./collection-node.ts";
import { ListNode } from "./list-node.ts";
import { MapNode } from "./map-node.ts";
import { nodeOf, type Parent, type StateNode } from "./node.ts";
import { SetNode } from "./set-node.ts";
import { StructNode } from "./struct-node.ts";

/**
 * Checks what a game assigns and turns it into nodes and leaves, all or nothing. Detached nodes are adopted,
 * and everything else is copied. It stands in as the parent of adopted nodes until their real one takes them.
 */
export class Intake implements Parent {
  readonly codec: CodecKind;
  private adopted: StateNode[] | undefined = undefined;
  private drafts: Map<object, StructNode> | undefined = undefined;

  private constructor(codec: CodecKind) {
    this.codec = codec;
  }

  /** If `work` throws, nothing that it was given has changed. */
  static run<T>(codec: CodecKind, work: (intake: Intake) => T): T {
    const intake = new Intake(codec);
    try {
      return intake.finish(work(intake));
    } catch (thrown) {
      throw intake.abandon(thrown);
    }
  }

  /** `run` for one value, without making a closure for every entity. */
  static takeOne(codec: CodecKind, type: FieldType, input: unknown): unknown {
    const intake = new Intake(codec);
    try {
      return intake.finish(intake.take(type, input));
    } catch (thrown) {
      throw intake.abandon(thrown);
    }
  }

  /** A node, or a leaf value. */
  take(type: FieldType, input: unknown): unknown {
    if (type instanceof StructType) return this.adopt(type, input) ?? this.buildStruct(type, input);
    if (type instanceof UnionType) return this.take(type.variantOf(input), input);
    if (type instanceof OptionalType) return type.isAbsent(input) ? undefined : this.take(type.inner, input);
    if (type instanceof CollectionType) return this.adopt(type, input) ?? this.buildCollection(type, input);
    const leaf = type.copy(input, "record");
    return type instanceof JsonType ? freezeDeeply(leaf) : leaf;
  }

  takeAt(key: PathKey, type: FieldType, input: unknown): unknown {
    try {
      return this.take(type, input);
    } catch (thrown) {
      throw under(key, thrown);
    }
  }

  childTouched(): void {}

  pathTo(): string {
    return "(detached)";
  }

  private finish<T>(result: T): T {
    if (this.drafts !== undefined) for (const node of this.drafts.values()) node.blueprint.enliven(node);
    return result;
  }

  private abandon(thrown: unknown): unknown {
    for (const node of this.adopted ?? []) node.detach();
    return thrown;
  }

  private adopt(type: FieldType, input: unknown): StateNode | undefined {
    const node = nodeOf(input);
    if (node === undefined || node.parent !== undefined || node.type.origin !== type.origin) return undefined;
    node.parent = this;
    node.renew();
    this.adopted ??= [];
    this.adopted.push(node);
    return node;
  }

  private buildStruct(type: StructType, input: unknown): StructNode {
    const given = propertiesOf(input);
    const node = new StructNode(blueprintOf(type, this.codec), given, this);
    if (draftLayoutOf(given) === type.layout && !this.drafts?.has(given) && Object.isExtensible(given)) {
      node.live = given;
      this.drafts ??= new Map();
      this.drafts.set(given, node);
    }
    return node;
  }

  private buildCollection(type: CollectionType, input: unknown): StateNode {
    const node = emptyCollection(type, this.codec);
    node.planRefill(input, this)();
    return node;
  }
}

function emptyCollection(type: CollectionType, codec: CodecKind): CollectionNode {
  if (type instanceof ListType) return new ListNode(type, codec);
  return type instanceof MapType ? new MapNode(type, codec) : new SetNode(type, codec);
}
