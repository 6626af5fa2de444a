import type { Files } from "../../support/cli.ts";

const game = `[game]
id = "relay"
title = "Relay <b>"
places = ["porch", "gallery", "cellar", "crash", "typo", "plain", "attic"]`;

const server = `
import { defineContract, definePlace, t } from "playhall";

const contract = defineContract({
  state: t.struct({ names: t.map(t.string()), joins: t.uint8(), ticks: t.uint32() }),
  messages: { go: t.string(), kick: t.string(), close: t.struct({}) },
});

export default definePlace(contract, {
  setup(server) {
    server.players.joined.on((player) => {
      server.state.names.set(player.id, player.name);
      server.state.joins++;
    });
    server.ticked.on(() => server.state.ticks++);
    server.handle("go", (player, place) => server.teleport(player, place).catch(() => {}));
    server.handle("kick", (player, message) => player.kick(message));
    server.handle("close", () => void server.close());
  },
});`;

/** The start place's script: it says who the player is, and has a button for each thing that can happen. */
export function porchScript(greeting: string): string {
  return `
import { PlayhallError, watch } from "playhall/client";
import * as shared from "playhall/shared";
import "./style.css";

export default ({ client, place, root, signal }) => {
  // Either fails if the script has another copy of the runtime than the page.
  watch(place.state);
  if (shared.PlayhallError !== PlayhallError) throw new Error("There are two runtimes");

  const add = (tag, textContent, onclick) => root.append(Object.assign(document.createElement(tag), { textContent, onclick }));
  add("h1", "${greeting}, " + client.name);
  add("output", client.playerId + " after " + place.state.joins + " joins");
  for (const name of ["gallery", "cellar", "crash", "typo", "plain", "attic"]) add("button", name, () => place.send("go", name));
  add("button", "kick", () => place.send("kick", "<i>Out</i> you go"));
  add("button", "close", () => place.send("close"));
  signal.addEventListener("abort", () => (document.body.dataset.porch = "aborted"));
};`;
}

const clients: Record<string, string | undefined> = {
  porch: porchScript("Welcome"),
  gallery: `export default ({ root, loading }) => {
    root.textContent = "The gallery";
    const { element, done } = loading.takeOver();
    element.append(Object.assign(document.createElement("button"), { textContent: "Raise the curtain", onclick: done }));
  };`,
  cellar: undefined,
  crash: `export default async ({ loading }) => {
    loading.takeOver();
    await null;
    throw new Error("<u>Snapped</u> a spring");
  };`,
  typo: "export default {};",
  plain: `const button = Object.assign(document.createElement("button"), { textContent: "Plain" });
    button.onclick = () => button.remove();
    document.body.append(button);`,
};

/** A game with a place for each kind of client script. It lists an attic, which it lacks. */
export const relayGame: Files = { "porch/style.css": "body { --place: porch }" };
for (const [id, client] of Object.entries(clients)) {
  relayGame[`${id}/place.toml`] = `id = "${id}"\nseatTimeout = ${id === "cellar" ? 0 : 30}\n${game}`;
  relayGame[`${id}/server.ts`] = server;
  if (client) relayGame[`${id}/client.ts`] = client;
}
