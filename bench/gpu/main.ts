// Times numlane beside its peers on WebGPU. `npm run bench:gpu -- --help` lists the flags.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { COMMON_FLAGS, chosen, FLAG } from "../driver/options.js";
import { showProgress } from "../driver/progress.js";
import { matching } from "../rows/row.js";
import { inChromium, inNode } from "./platforms.js";
import { gpuReport, isWell } from "./report.js";
import { copyBytes, gpuRows } from "./rows.js";
import { LIBRARIES, type Mode, type Platform, runBenchmark } from "./run.js";

const USAGE = `npm run bench:gpu -- [flags]   numlane beside jax-js and TF.js on WebGPU

  --node           in Node, through the webgpu package, instead of in Chromium
  --smoke          only check that the libraries agree, on small arrays; in Chromium this needs no card
  --counts         only count what numlane asks of WebGPU in a step of each model, at full size; this needs no card
  --filter REGEX   only the rows whose names match, or the group of that name, such as "chains" or "models"
  --only LIST      only these libraries: numlane,jax-js,tfjs
  --json FILE      also write the results there, for \`npm run bench:report\`
  --no-build       use the dist/ that is there`;

const { values } = parseArgs({ options: { ...COMMON_FLAGS, gpu: FLAG, node: FLAG, smoke: FLAG, counts: FLAG } });
const { smoke } = values;
const mode: Mode = values.counts ? "count" : smoke ? "check" : "time";
const rows = matching(gpuRows(smoke), new RegExp(values.filter));
const libraries = chosen(LIBRARIES, values.only);
const command = `npm run bench:gpu${values.node ? " -- --node" : ""}`;

/** Prints a report, and tells whether all went well. */
async function benchmark(platform: Platform): Promise<boolean> {
  const card = await platform.inspectCard(copyBytes(smoke));
  if (!card || (card.isSoftware && mode === "time")) {
    const found = card ? `only a software adapter (${card.name})` : "no WebGPU adapter";
    console.log(
      `${platform.name} has ${found}, so the speed is unmeasured. --smoke checks the results without a card.`,
    );
    return false;
  }

  const plan = { command, mode, smoke, rows, libraries };
  const results = await runBenchmark(platform, card, plan, ({ text }) => showProgress(text)).finally(() =>
    showProgress(""),
  );
  console.log(gpuReport(results));
  if (values.json) writeFileSync(values.json, JSON.stringify(results, null, 2));
  return isWell(results);
}

if (values.help) {
  console.log(USAGE);
} else {
  const platform = await (values.node ? inNode() : inChromium(mode !== "time"));
  const wentWell = await benchmark(platform).finally(platform.close);
  // Dawn keeps Node alive for as long as any device is.
  process.exit(wentWell ? 0 : 1);
}
