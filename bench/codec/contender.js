// One codec in a process of its own, so that it shares neither a heap nor the engine's type feedback with
// another.
import { Match } from "./match.js";
import { workloads } from "./workloads.js";

const [codecName, workloadName] = process.argv.slice(2);
const codec =
  codecName === "playhall"
    ? (await import("./playhall.js")).playhall
    : (await import("./colyseus.js")).colyseus(codecName);

codec.warmUp();
const match = new Match(
  codec,
  workloads.find(({ name }) => name === workloadName),
);
process.on("message", () => process.send(match.round()));
