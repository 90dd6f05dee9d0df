// Times every row at one size, written one way, in its page.
import * as np from "numlane";
import { medianTime } from "../page/median.js";
import { type Inputs, ROWS } from "./rows.js";

export type Way = "formula" | "chain";

/** A call on tiny arrays takes less time than reading the clock does. */
const TINY_CALLS = 1000;

function inputsOf(size: number): Inputs {
  const wave = (rate: number): np.NdArray => np.arange(size).mul(rate).sin().astype("float64").compute();
  return { x: wave(1), y: wave(2), z: wave(3), time: 0.5 };
}

/** For each row, the median milliseconds, and the sum of the first result, which the two ways must agree on. */
export default async function time(way: Way, size: number): Promise<[number, number][]> {
  const calls = size < 100 ? TINY_CALLS : 1;
  const results: [number, number][] = [];
  for (const [formula, chain] of Object.values(ROWS)) {
    const inputs = inputsOf(size);
    const run = way === "formula" ? () => np.evaluate(formula, inputs) : () => chain(inputs);
    const digest = run().abs().sum().item();
    const median = await medianTime(() => {
      for (let i = 1; i < calls; i++) {
        inputs.time += 0.001;
        run();
      }
      run().compute();
    });
    results.push([median / calls, digest]);
  }
  return results;
}
