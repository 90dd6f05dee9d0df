// Times numlane beside its peers on WebGPU. `npm run bench:gpu -- --help` lists the flags.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { METHODS, measureAll } from "../driver/measure.js";
import { COMMON_FLAGS, chosen, FLAG } from "../driver/options.js";
import { problemLines, setupLine } from "../report/cells.js";
import { terminalReport } from "../report/text.js";
import { isWrong, OURS, type Results } from "../results.js";
import { matching } from "../rows/row.js";
import { inChromium, inNode, type Platform } from "./platforms.js";
import { CALLS_PER_WAIT } from "./queue.js";
import { bandwidthReport } from "./report.js";
import { gpuRows, sideOf } from "./rows.js";

const USAGE = `npm run bench:gpu -- [flags]   numlane beside jax-js and TF.js on WebGPU

  --node           in Node, through the webgpu package, instead of in Chromium
  --smoke          only check that the libraries agree, on small arrays; in Chromium this needs no card
  --filter REGEX   only the rows whose names match, or the group of that name, such as "chains"
  --only LIST      only these libraries: numlane,jax-js,tfjs
  --json FILE      also write the results there, for \`npm run bench:report\`
  --no-build       use the dist/ that is there`;

const { values } = parseArgs({ options: { ...COMMON_FLAGS, gpu: FLAG, node: FLAG, smoke: FLAG } });
const { smoke } = values;
const rows = matching(gpuRows(smoke), new RegExp(values.filter));
const libraries = chosen([OURS, "jax-js", "tfjs"], values.only);

/** Prints a report, and tells whether all went well. */
async function benchmark(platform: Platform): Promise<boolean> {
  const card = await platform.inspectCard(4 * sideOf(smoke) ** 2);
  if (!card || (card.isSoftware && !smoke)) {
    const found = card ? `only a software adapter (${card.name})` : "no WebGPU adapter";
    console.log(
      `${platform.name} has ${found}, so the speed is unmeasured. --smoke checks the results without a card.`,
    );
    return false;
  }

  const hosts = libraries.map((library) => platform.host(library, smoke));
  const results: Results = {
    command: `npm run bench:gpu${values.node ? " -- --node" : ""}`,
    machine: `${card.name}${card.isSoftware ? " (a software adapter)" : ""}, ${platform.name}`,
    ...(await measureAll(rows, hosts, smoke ? METHODS.smoke : METHODS.gpu, true)),
  };

  if (smoke) {
    const problems = problemLines(results);
    const verdict = problems.length > 0 ? problems : [`All ${rows.length} rows agree. The speed is unmeasured.`];
    console.log([setupLine(results), ...verdict].join("\n"));
    return problems.length === 0;
  }
  for (const { times } of results.rows) {
    for (const [library, time] of Object.entries(times)) times[library] = time / CALLS_PER_WAIT;
  }
  console.log(`${bandwidthReport(results, rows, card.bandwidth)}\n\n${terminalReport(results)}`);
  if (values.json) writeFileSync(values.json, JSON.stringify({ ...results, card }, null, 2));
  return !results.rows.some(isWrong);
}

if (values.help) {
  console.log(USAGE);
} else {
  const platform = await (values.node ? inNode() : inChromium(smoke));
  const isWell = await benchmark(platform).finally(platform.close);
  // Dawn keeps Node alive for as long as any device is.
  process.exit(isWell ? 0 : 1);
}
