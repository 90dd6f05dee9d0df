// The tiny-array programs with their loop bodies compiled, beside Pyodide, JavaScript by hand and jax-js.
import { readdirSync } from "node:fs";
import type { Opener } from "../driver/tab.js";
import { summarize } from "../programs/results.js";
import { startSide, timeInPage } from "../programs/sides.js";
import { formatRatio, formatTime } from "../report/cells.js";
import { geometricMean } from "../results.js";

const SIDES = {
  compiled: "program.compiled",
  "by hand": "program.byHand",
  "jax-js": '(await import("./transforms/jax-program.ts")).jitted(program)',
};

export async function tinyPrograms(open: Opener, filter: RegExp, runs: number): Promise<string[][]> {
  const names = readdirSync(new URL("programs", import.meta.url)).map((file) => file.replace(".ts", ""));
  const [pyodide, plain] = [await startSide("pyodide", open), await startSide("numlane", open)];
  const [lines, ratios]: [string[][], number[][]] = [[], []];
  for (const name of names.filter((each) => filter.test(each))) {
    const reference = summarize(await pyodide(`tiny/${name}`, 4), undefined);
    const times = [reference.median, summarize(await plain(`tiny/${name}`, 1 + runs), reference.values).median];
    for (const [side, main] of Object.entries(SIDES)) {
      const source = `import * as program from "./transforms/programs/${name}.ts"; const main = ${main};`;
      const isPeer = side === "jax-js";
      try {
        times.push(
          summarize(await timeInPage(open, source, isPeer ? 4 : 1 + runs), isPeer ? undefined : reference.values)
            .median,
        );
      } catch (error) {
        if (!isPeer) throw error;
        console.error(`${name}: ${side}: ${String(error).split("\n")[0]}`);
        times.push(Number.NaN);
      }
    }
    const [ours] = times.splice(2, 1);
    ratios.push(times.map((time) => time / ours));
    lines.push([name, formatTime(ours), ...times.map((time) => (time ? formatRatio(time / ours) : "failed"))]);
  }
  const means = [0, 1, 2, 3].map((i) => formatRatio(geometricMean(ratios.map((row) => row[i]).filter(Boolean))));
  return [
    ["Program", "Compiled", "vs Pyodide", "vs uncompiled", "vs by hand", "vs jax-js"],
    ...lines,
    ["Geometric mean", "", ...means],
  ];
}
