import { type Contract, defineContract } from "../../protocol/contract.ts";
import { type FieldType, type StructType, t } from "../../state/index.ts";
import type { ListType } from "../../state/schema/collections.ts";
import type { LeafShapes, Private } from "../../state/schema/inference.ts";
import type { OptionalType } from "../../state/schema/optional.ts";
import { type RecordFields, recordFields } from "../player-records.ts";
import type { ChatChannel, ChatLine } from "./api.ts";
import type { Address } from "./audience.ts";

type Of<Value> = FieldType<LeafShapes<Value>>;

export type ChatContract = Contract<
  StructType<
    RecordFields<StructType<{ mutedUntil: OptionalType<Of<number>> }>> & {
      lastId: Of<number> & Private;
      log: ListType<Of<{ line: ChatLine; address: Address }>> & Private;
    }
  >,
  {
    say: StructType<{ text: Of<string>; channel: Of<ChatChannel> }>;
    catchUp: StructType<Record<never, never>>;
    mute: StructType<{ playerId: Of<string>; seconds: OptionalType<Of<number>> }>;
    unmute: StructType<{ playerId: Of<string> }>;
  },
  Record<never, never>,
  { line: Of<ChatLine>; history: Of<ChatLine[]> },
  never
>;

/** Lines are private state and travel as events, so that each reaches its recipients alone. */
export function chatContract(): ChatContract {
  return defineContract({
    state: t.struct({
      // A player with an entry is muted: for good, if it has no time.
      ...recordFields(t.struct({ mutedUntil: t.optional(t.float64()) })),
      lastId: t.float64().private(),
      log: t.list(t.json<{ line: ChatLine; address: Address }>()).private(),
    }),
    messages: {
      say: t.struct({ text: t.string(), channel: t.enum(["all", "team", "spectators", "admins"]) }),
      catchUp: t.struct({}),
      mute: t.struct({ playerId: t.string(), seconds: t.optional(t.float64()) }),
      unmute: t.struct({ playerId: t.string() }),
    },
    events: { line: t.json<ChatLine>(), history: t.json<ChatLine[]>() },
  });
}
