import { defineContract, type Infer, t } from "playhall/shared";
import type { Result } from "../common/teleport-data.ts";
import { Steering, Toy } from "../common/toy.ts";

export const Visitor = Toy.extend({
  /** Which of the lobby's colours it is painted. */
  paint: t.uint8(),
  status: t.enum(["strolling", "waiting", "leaving"]),
  secondsOnPad: t.float32().private(),
  /** Everyone sees who won their last duel. */
  crowned: t.bool(),
  /** Only the visitor sees how it went. */
  result: t.optional(t.json<Result>()).owner(),
});
export type Visitor = Infer<typeof Visitor>;

export const lobby = defineContract({
  state: t.struct({ visitors: t.map(Visitor, { owner: "key" }) }),
  messages: { steer: Steering },
  events: { duelFailed: t.struct({ code: t.string() }) },
});
