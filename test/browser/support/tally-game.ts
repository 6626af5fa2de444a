import type { Files } from "../../support/cli.ts";

/** A durable counter. `fields` are added to its state. */
export function tallyServer(fields = ""): string {
  return `
import { defineContract, definePlace, t } from "playhall";

const contract = defineContract({
  state: t.struct({ count: t.uint8(), joins: t.uint8(), leaves: t.uint8(), ${fields} }),
  messages: { add: t.struct({}), pause: t.struct({}), resume: t.struct({}) },
});

export default definePlace(contract, {
  durable: { version: 1 },
  setup(server) {
    server.players.joined.on(() => server.state.joins++);
    server.players.left.on(() => server.state.leaves++);
    server.handle("add", () => void server.state.count++);
    server.handle("pause", () => server.pause());
    server.handle("resume", () => server.resume());
  },
});`;
}

/** Shows the whole state, and keeps a diary of its visits and a set of the places that it was given. */
export function tallyClient(heading: string): string {
  return `
import { watch } from "playhall/client";

export default ({ place, root, signal }) => {
  (globalThis.places ??= new Set()).add(place);
  (globalThis.visits ??= []).push("${heading} began");
  signal.addEventListener("abort", () => visits.push("${heading} ended"));

  const add = (tag, textContent, onclick) => root.appendChild(Object.assign(document.createElement(tag), { textContent, onclick }));
  add("h1", "${heading}");
  for (const name of ["add", "pause", "resume"]) add("button", name, () => place.send(name));
  const output = add("output", "");
  const { state } = place;
  const show = () => (output.textContent = JSON.stringify(state));
  signal.addEventListener("abort", watch(state).changed.on(show));
  show();
};`;
}

export const tallyGame: Files = {
  "place.toml": 'id = "tally"',
  "server.ts": tallyServer(),
  "client.ts": tallyClient("First"),
};
