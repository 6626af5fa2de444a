export const worldSize = 4096;
export const step = 0.0625;
export const poses = ["idle", "walk", "run", "jump", "hit", "dead"];

/** `ticks` is the length of one round, chosen so that the faster side still takes some milliseconds. */
export const workloads = [
  { name: "all-move", entities: 100, moving: 100, ticks: 1000 },
  { name: "tenth-move", entities: 1000, moving: 100, ticks: 700 },
  { name: "sparse", entities: 10_000, moving: 100, ticks: 700 },
  { name: "churn", entities: 1000, replaced: 20, ticks: 400 },
  { name: "snapshot", entities: 1000, isSnapshot: true, ticks: 30 },
  { name: "views", entities: 1000, moving: 1000, clients: 100, seen: 100, ticks: 10 },
];

/** Draws everything that a workload does. Each side has its own copy, and so gets the same draws. */
export class Script {
  #state = 2463534242;
  #keysMade = 0;
  #indexes;

  constructor(entityCount) {
    this.#indexes = Int32Array.from({ length: entityCount }, (_, index) => index);
  }

  /** Marsaglia's xorshift, from 0 up to 1. */
  fraction() {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  /** The indexes of `count` different entities. */
  pick(count) {
    const indexes = this.#indexes;
    if (count === indexes.length) return indexes;
    for (let at = 0; at < count; at++) {
      const other = at + this.below(indexes.length - at);
      [indexes[at], indexes[other]] = [indexes[other], indexes[at]];
    }
    return indexes.slice(0, count);
  }

  /** Nine characters, never the same twice. */
  key() {
    const digits = [...(this.#keysMade++).toString(36).padStart(5, "0")];
    return [...Array.from({ length: 4 }, () => this.below(36).toString(36)), ...digits].join("");
  }

  entity(poseValues) {
    return {
      x: this.fraction() * worldSize,
      y: this.fraction() * worldSize,
      vx: this.fraction() * 10 - 5,
      vy: this.fraction() * 10 - 5,
      hp: this.below(256),
      pose: poseValues[this.below(poseValues.length)],
      flag: this.fraction() < 0.5,
    };
  }

  tick({ moving = 0, replaced = 0 }, poseValues) {
    return {
      movers: this.pick(moving),
      moves: new Float64Array(moving * 2).map(() => this.fraction() * 10 - 5),
      replacements: Array.from(this.pick(replaced), (index) => ({
        index,
        key: this.key(),
        values: this.entity(poseValues),
      })),
    };
  }
}
