import { onTestFinished } from "vitest";
import { connect } from "../../src/entries/client.node.ts";
import { type CliOptions, startCli, tempFolder } from "./cli.ts";

const gameTable = '[game]\nid = "maze"\nplaces = ["door", "vault"]\n';

const shared = `import { defineContract, t } from "playhall/shared";
const Mote = t.struct({ x: t.float64(), y: t.float64() });
export const contract = defineContract({
  state: t.struct({ names: t.map(t.string()), motes: t.list(Mote), note: t.json(), build: t.string() }),
  messages: { run: t.struct({ what: t.string() }) },
  events: { said: t.string() },
});
`;

/** A script that does what the message "run" names. */
export function serverScript(build = "first") {
  return `import { definePlace, type Player } from "playhall";
import { contract } from "../shared.ts";
import { explode } from "../explode.ts";

export default definePlace(contract, {
  setup(server) {
    const { state, players } = server;
    let stopMoving = () => {};
    state.build = "${build}";
    players.joined.on((player) => state.names.set(player.id, player.name));
    players.arrived.on((_, data) => { state.note = data ?? null; });
    players.left.on((player) => state.names.delete(player.id));
    server.onClose(async () => {
      server.emit("said", "closing with " + players.list().filter((player) => player.connected).length);
      await new Promise((done) => setTimeout(done, 100));
      console.log("saved " + server.id);
    });
    const actions: Record<string, (player: Player) => unknown> = {
      where: () => ({ id: server.id, pid: process.pid, parent: process.ppid }),
      throw: () => explode(),
      forget: () => void Promise.resolve().then(explode),
      close: () => void server.close(),
      vault: async (player) => server.teleport([player], await server.fleet.reserve("vault"), { key: "brass" }),
      swarm() {
        for (let count = 0; count < 6000; count++) state.motes.push({ x: 0, y: 0 });
        stopMoving = server.ticked.on(() => {
          for (const mote of state.motes) {
            mote.x = Math.random();
            mote.y = Math.random();
          }
        });
      },
      ticks: async () => {
        for (let tick = 0; tick < 100; tick++) await server.ticked.next();
      },
      buffers() {
        // Dead buffers are freed in the background after one collection, and for certain by the next.
        for (const _ of [1, 2]) (globalThis as unknown as { gc(): void }).gc();
        const { heapUsed, arrayBuffers } = process.memoryUsage();
        return heapUsed + arrayBuffers;
      },
      freeze() {
        stopMoving();
        return state.motes;
      },
    };
    server.handle("run", (player, { what }) => actions[what]?.(player));
  },
});
`;
}

/** The game "maze" in a folder with no node_modules, with `changes` written over it. */
export function mazeFolder(changes = {}) {
  return tempFolder({
    "shared.ts": shared,
    "explode.ts":
      'type Never = never;\n\nexport function explode(): Never {\n  throw new Error("kaboom");\n}\n',
    "door/place.toml": `maxPlayers = 2\n${gameTable}`,
    "door/server.ts": serverScript(),
    "vault/place.toml": gameTable,
    "vault/server.ts": serverScript(),
    ...changes,
  });
}

/** Runs `playhall` until the test ends. */
export async function running(args: string[], options?: CliOptions) {
  const cli = await startCli(args, options);
  onTestFinished(async () => void (await cli.stop()));
  const join = async (connectOptions = {}) => {
    const client = await connect(cli.url, { name: "Ada", ...connectOptions });
    onTestFinished(() => client.close());
    const place = await client.play();
    return { client, place, run: (what) => client.place.ask("run", { what }) };
  };
  return { ...cli, join };
}
