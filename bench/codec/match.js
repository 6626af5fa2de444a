// Plays one workload on one codec.
import { cpuMicroseconds } from "../measure.js";
import { Script, step, worldSize } from "./workloads.js";

// V8 does not treat an import as a constant, and would box every clamped number.
const edge = worldSize;

function clamp(value) {
  if (value < 0) return 0;
  if (value > edge) return edge;
  return value;
}

function move(entities, movers, moves) {
  for (let at = 0; at < movers.length; at++) {
    const entity = entities[movers[at]];
    entity.x = clamp(entity.x + moves[at * 2]);
    entity.y = clamp(entity.y + moves[at * 2 + 1]);
  }
}

export class Match {
  #codec;
  #workload;
  #script;
  #server;
  #keys = [];
  #entities = [];
  /** For each client, the indexes of the entities that it sees, if there are views. */
  #seen;
  #clients;

  constructor(codec, workload) {
    this.#codec = codec;
    this.#workload = workload;
    this.#script = new Script(workload.entities);
    this.#server = codec.createServer(workload.seen !== undefined);
    for (let index = 0; index < workload.entities; index++) {
      this.#keys.push(this.#script.key());
      this.#entities.push(this.#server.add(this.#keys[index], this.#script.entity(codec.poses)));
    }
    this.#server.tick([]);
    this.#seen = Array.from({ length: workload.clients ?? 1 }, () =>
      workload.seen === undefined ? undefined : [...this.#script.pick(workload.seen)],
    );
    const snapshots = this.#server.join(
      this.#seen.map((seen) => seen?.map((index) => this.#entities[index])),
    );
    this.#clients = snapshots.map((snapshot) => this.#newClient(snapshot));
  }

  /** Plays one round, and gives its cost for a tick: encoding for all clients, decoding and bytes for one. */
  round() {
    const { ticks, isSnapshot } = this.#workload;
    const script = Array.from({ length: ticks }, () => this.#script.tick(this.#workload, this.#codec.poses));
    const patches = [];
    this.#server.startRound();
    const encode = cpuMicroseconds(() => {
      for (const tick of script) {
        if (isSnapshot) this.#takeSnapshot(patches);
        else this.#play(tick, patches);
      }
    });
    const decode = cpuMicroseconds(() => {
      if (isSnapshot) for (const snapshot of patches) this.#check(this.#newClient(snapshot));
      else this.#deliver(patches);
    });
    if (patches.length !== ticks * this.#clients.length) throw new Error("A tick made no patch");
    this.#verify();
    const bytes = patches.reduce((sum, patch) => sum + patch.length, 0);
    return { encode: encode / ticks, decode: decode / patches.length, bytes: bytes / patches.length };
  }

  #play({ movers, moves, replacements }, patches) {
    const entities = this.#entities;
    move(entities, movers, moves);
    for (const { index, key, values } of replacements) {
      this.#server.remove(this.#keys[index]);
      this.#keys[index] = key;
      entities[index] = this.#server.add(key, values);
    }
    this.#server.tick(patches);
  }

  /** One field changes first, so that no codec can hand out the snapshot that it made before. */
  #takeSnapshot(patches) {
    this.#entities[0].hp = (this.#entities[0].hp + 1) % 256;
    patches.push(this.#server.snapshot());
  }

  #newClient(snapshot) {
    const client = this.#server.createClient();
    client.apply(snapshot);
    return client;
  }

  #check(client) {
    if (client.entities.size !== this.#entities.length) throw new Error("A snapshot lost entities");
    this.#clients[0] = client;
  }

  #deliver(patches) {
    const clients = this.#clients;
    for (let at = 0; at < patches.length; at++) clients[at % clients.length].apply(patches[at]);
  }

  #verify() {
    this.#clients.forEach(({ entities }, client) => {
      const indexes = this.#seen[client] ?? [...this.#keys.keys()];
      const isRight = (index) => isSameEntity(entities.get(this.#keys[index]), this.#entities[index]);
      if (entities.size !== indexes.length || !indexes.every(isRight)) {
        throw new Error(`${this.#codec.name}: a client differs from the server after ${this.#workload.name}`);
      }
    });
  }
}

function isSameEntity(decoded, original) {
  return (
    decoded !== undefined &&
    ["x", "y", "vx", "vy"].every((name) => Math.abs(decoded[name] - original[name]) <= step * 0.501) &&
    ["hp", "pose", "flag"].every((name) => decoded[name] === original[name])
  );
}
