import { expect, test } from "vitest";
import { t, toPlainFor, trackState } from "../index.ts";
import { present } from "../test-support/client.ts";

const Card = t.struct({ face: t.string().owner(), mark: t.uint8().private() });
const Seat = t.struct({ chips: t.uint8(), hand: t.list(Card) });

function table() {
  const tracker = trackState(t.struct({ seats: t.map(Seat, { owner: "key", view: true }) }));
  const { seats } = tracker.state;
  seats.set("ada", { hand: [{ face: "ace" }, { face: "two" }] }).set("bo", { hand: [{ face: "six" }] });
  return { tracker, seats, hand: present(seats.get("ada")).hand };
}

test("toPlainFor gives owner-only fields to their owner alone, whatever is in view", () => {
  const { seats } = table();
  expect(toPlainFor(seats, "bo")).toStrictEqual({
    ada: { chips: 0, hand: [{}, {}] },
    bo: { chips: 0, hand: [{ face: "six" }] },
  });
});

test("toPlainFor finds the nearest owner, above the value or inside it", () => {
  const { tracker, hand } = table();
  tracker.setOwner(present(hand[1]), "bo");
  expect(toPlainFor(hand, "ada")).toStrictEqual([{ face: "ace" }, {}]);
  expect(toPlainFor(hand, "bo")).toStrictEqual([{}, { face: "two" }]);
  expect(toPlainFor(present(hand.shift()), undefined)).toStrictEqual({});
});
