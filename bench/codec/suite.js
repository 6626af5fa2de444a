import { costResult, interleave, median } from "../measure.js";
import { colyseus } from "./colyseus.js";
import { playhall } from "./playhall.js";
import { workloads } from "./workloads.js";

export const names = workloads.map(({ name }) => name);

export async function run(chosen) {
  const codecs = [playhall, colyseus("float32"), colyseus("quantized")];
  const drivers = await Promise.all(codecs.map((_, copy) => import(`./match.js?${copy}`)));
  for (const codec of codecs) codec.warmUp();

  return workloads
    .filter(({ name }) => chosen.includes(name))
    .flatMap((workload) => {
      console.error(`Measuring ${workload.name}`);
      const matches = codecs.map((codec, copy) => new drivers[copy].Match(codec, workload));
      const samples = interleave(matches, { warmUpRounds: 2, rounds: 9 }, (match) => match.round());
      const result = (measure, unit, choosePeer) => {
        const [ours, float32, quantized] = samples.map((rounds) =>
          median(rounds.map((round) => round[measure])),
        );
        return costResult(`${workload.name}.${measure}`, ours, choosePeer(float32, quantized), unit);
      };
      return [
        result("encode", "µs", Math.min),
        result("decode", "µs", Math.min),
        result("bytes", "bytes", (_float32, quantized) => quantized),
      ];
    });
}
