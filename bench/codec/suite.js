import { costResult, interleave, median, startContender } from "../measure.js";
import { workloads } from "./workloads.js";

export const names = workloads.map(({ name }) => name);

/** Playhall, then Colyseus with each of its two ways to send a position. */
const codecs = ["playhall", "float32", "quantized"];

async function measure(name) {
  console.error(`Measuring ${name}`);
  const contenders = codecs.map((codec) =>
    startContender(new URL("contender.js", import.meta.url), [codec, name]),
  );
  try {
    const samples = await interleave(contenders, { warmUpRounds: 6, rounds: 21 }, ({ ask }) => ask("round"));
    const result = (cost, unit, choosePeer) => {
      const [ours, float32, quantized] = samples.map((rounds) => median(rounds.map((round) => round[cost])));
      return costResult(`${name}.${cost}`, ours, choosePeer(float32, quantized), unit);
    };
    return [
      result("encode", "µs", Math.min),
      result("decode", "µs", Math.min),
      result("bytes", "bytes", (_float32, quantized) => quantized),
    ];
  } finally {
    for (const contender of contenders) contender.stop();
  }
}

export async function run(chosen) {
  const results = [];
  for (const name of chosen) results.push(...(await measure(name)));
  return results;
}
