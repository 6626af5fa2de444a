// The first byte of a packet gives its layout.
//
//   server to client   1 | patch
//                      2 | patch length (uint32, big-endian, may be 0) | patch | JSON list of notes
//   client to server   3 | JSON note
//
// A client applies the patch before it reads the notes, so no note is ahead of the state it speaks of.

import { messageOf, PlayhallError } from "../core/errors.ts";
import { fromWireJson, toWireJson } from "./json.ts";
import type { ClientNote, ServerNote } from "./notes.ts";

const patchOnly = 1;
const patchAndNotes = 2;
const clientNote = 3;
const notesHeaderBytes = 5;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: true });

export interface ServerPacket {
  readonly patch: Uint8Array | undefined;
  readonly notes: readonly ServerNote[];
}

/** `notes` are already JSON, so that an event is written once however many players get it. */
export function encodeServerPacket(patch: Uint8Array | undefined, notes: readonly string[]): Uint8Array {
  if (patch && notes.length === 0) return withKind(patchOnly, patch);
  const patchBytes = patch?.length ?? 0;
  const text = encoder.encode(`[${notes.join(",")}]`);
  const packet = new Uint8Array(notesHeaderBytes + patchBytes + text.length);
  packet[0] = patchAndNotes;
  new DataView(packet.buffer).setUint32(1, patchBytes);
  if (patch) packet.set(patch, notesHeaderBytes);
  packet.set(text, notesHeaderBytes + patchBytes);
  return packet;
}

export function encodeServerNote(note: ServerNote): Uint8Array {
  return encodeServerPacket(undefined, [toWireJson(note)]);
}

/** @throws `bad-data` */
export function decodeServerPacket(packet: Uint8Array): ServerPacket {
  if (packet[0] === patchOnly) return { patch: packet.subarray(1), notes: [] };
  if (packet[0] !== patchAndNotes || packet.length < notesHeaderBytes) throw malformed("unknown layout");
  const patchEnd = notesHeaderBytes + new DataView(packet.buffer, packet.byteOffset).getUint32(1);
  const notes = readJson(packet.subarray(patchEnd));
  if (!Array.isArray(notes) || !notes.every((note) => typeof note?.type === "string")) {
    throw malformed("its notes are not a list of notes");
  }
  return {
    patch: patchEnd > notesHeaderBytes ? packet.subarray(notesHeaderBytes, patchEnd) : undefined,
    notes,
  };
}

export function encodeClientNote(note: ClientNote): Uint8Array {
  return withKind(clientNote, encoder.encode(toWireJson(note)));
}

/** @throws `bad-data` */
export function decodeClientNote(packet: Uint8Array): ClientNote {
  if (packet[0] !== clientNote) throw malformed("unknown layout");
  const note = readJson(packet.subarray(1));
  if (!isClientNote(note)) throw malformed("not a note that a client may send");
  return note;
}

function isClientNote(value: unknown): value is ClientNote {
  const note = (value ?? {}) as Record<string, unknown>;
  switch (note.type) {
    case "message":
      return typeof note.name === "string" && (note.id === undefined || Number.isSafeInteger(note.id));
    case "hello":
      return (
        typeof note.protocol === "number" &&
        typeof note.token === "string" &&
        typeof note.clientKey === "string" &&
        typeof note.automatic === "boolean" &&
        (note.ticket === undefined || typeof note.ticket === "string")
      );
    default:
      return note.type === "pong" || note.type === "leave";
  }
}

function withKind(kind: number, body: Uint8Array): Uint8Array {
  const packet = new Uint8Array(1 + body.length);
  packet[0] = kind;
  packet.set(body, 1);
  return packet;
}

function readJson(bytes: Uint8Array): unknown {
  try {
    return fromWireJson(decoder.decode(bytes));
  } catch (error) {
    throw malformed(messageOf(error));
  }
}

function malformed(reason: string): PlayhallError {
  return new PlayhallError("bad-data", `Malformed packet: ${reason}`);
}
