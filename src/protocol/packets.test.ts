import fc from "fast-check";
import { expect, test } from "vitest";
import { PlayhallError } from "../core/errors.ts";
import { toWireJson } from "./json.ts";
import { decodeClientNote, decodeServerPacket, encodeClientNote, encodeServerPacket } from "./packets.ts";

const text = fc.string({ unit: fc.constantFrom("\0", "b", "s", "\\", "u0000", "é", "🙂", '"') });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.uint8Array(), fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie("value")),
    fc.dictionary(text, tie("value"), { noNullPrototype: true }),
  ),
}));

test("a message arrives as it was sent, bytes and NULs included", () => {
  const property = fc.property(value, (data) => {
    const note = { type: "message", name: "say", data };
    expect(decodeClientNote(encodeClientNote(note))).toEqual(note);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a patch and notes arrive as they were sent", () => {
  const patches = fc.option(fc.uint8Array({ minLength: 1 }), { nil: undefined });
  const property = fc.property(patches, fc.array(value, { maxLength: 3 }), (patch, values) => {
    const notes = values.map((data) => ({ type: "event", name: "said", data }));
    const packet = encodeServerPacket(
      patch,
      notes.map((note) => toWireJson(note)),
    );
    // As from a socket, the packet starts in the middle of its buffer.
    expect(decodeServerPacket(Uint8Array.of(0, ...packet).subarray(1))).toEqual({ patch, notes });
  });
  fc.assert(property, { seed: 1 });
});

test("maps, sets and buffers go as objects, lists and bytes", () => {
  const data = { map: new Map([["a", new Set([1])]]), buffer: Buffer.from([7]) };
  expect(decodeClientNote(encodeClientNote({ type: "message", name: "say", data })).data).toEqual({
    map: { a: [1] },
    buffer: Uint8Array.of(7),
  });
});

test("damaged packets fail as bad data and in no other way", () => {
  const originals = [
    encodeClientNote({ type: "message", name: "say", id: 1, data: Uint8Array.of(1, 2, 3) }),
    encodeServerPacket(Uint8Array.of(1, 2), ['{"type":"ping"}']),
  ];
  let refusals = 0;
  const property = fc.property(
    fc.constantFrom(...originals),
    fc.nat(),
    fc.nat(255),
    fc.nat(),
    (original, at, byte, cut) => {
      const packet = original.with(at % original.length, byte).subarray(0, cut % (original.length * 2));
      for (const decode of [decodeClientNote, decodeServerPacket]) {
        try {
          decode(packet);
        } catch (error) {
          expect(error instanceof PlayhallError && error.code).toBe("bad-data");
          refusals++;
        }
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
  expect(refusals).toBeGreaterThan(500);
});
