// A real game has many types, which keeps an engine from specializing shared code on one. Each codec is run
// on these six before anything is measured.

export const otherTypes = {
  bullets: { px: "position", py: "position", damage: "uint8" },
  pickups: { label: "string", amount: "uint16", taken: "boolean" },
  doors: { open: "boolean", angle: "float32" },
  scores: { name: "string", kills: "uint16", points: "int32", ready: "boolean" },
  effects: { left: "float64", strength: "int8", cx: "position" },
  zones: { radius: "float32", team: "uint8", progress: "position", contested: "boolean", title: "string" },
};

function sample(kind, number) {
  if (kind === "string") return `text ${number}`;
  if (kind === "boolean") return number % 2 === 0;
  return kind.includes("int") ? number % 100 : (number % 4000) + 0.25;
}

/** Adds, changes and removes items of every type. `sync` must encode the changes and decode them. */
export function exerciseOtherTypes(state, create, sync) {
  for (let tick = 0; tick < 500; tick++) {
    for (const [type, fields] of Object.entries(otherTypes)) {
      const values = Object.entries(fields).map(([name, kind]) => [name, sample(kind, tick)]);
      state[type].delete(`item ${tick - 20}`);
      for (const item of state[type].values()) for (const [name, value] of values) item[name] = value;
      state[type].set(`item ${tick}`, create(type, Object.fromEntries(values)));
    }
    sync();
  }
}

export function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
