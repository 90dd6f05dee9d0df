// Public networks beside onnxruntime-web, and training steps beside TF.js and jax-js: npm run bench:models
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { relative, sep } from "node:path";
import { parseArgs } from "node:util";
import { MODELS } from "../../examples/models/hub.js";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { COMMON_FLAGS, chosen, FLAG } from "../driver/options.js";
import { pageOpener } from "../driver/tab.js";
import { labelOf, type Measured, measure } from "./measure.js";
import { report } from "./report.js";
import { LIBRARIES, ROWS, type Row } from "./rows.js";

const USAGE = `npm run bench:models -- [flags]

  --filter REGEX   only the rows whose names or groups match; Whisper runs only with a filter, such as "."
  --only LIST      only these libraries: ${LIBRARIES}; alone, numlane has nothing to be checked against
  --threads LIST   the numbers of threads (1,2)
  --rounds N       the turns of 0.4 s that each library gets (5)
  --profile        also print where numlane's main thread spends its time
  --json FILE      also write the results there
  --no-build       use the dist/ that is there

Times are medians, then those of the first run, which for a token comes after its prompt. A ratio is the fastest other
side's time over numlane's. The first use downloads the weights, from HF_ENDPOINT if that is set.

${ROWS.map(({ name, group }) => `  ${name} (${group})`).join("\n")}`;

const { values: flags } = parseArgs({
  options: {
    ...COMMON_FLAGS,
    models: FLAG,
    profile: FLAG,
    threads: { type: "string", default: "1,2" },
    rounds: { type: "string", default: "5" },
  },
});

function count(text: string, flag: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${flag} takes whole numbers from 1 up, not ${text}`);
  return Number(text);
}

function chosenRows(): Row[] {
  const [filter, libraries] = [new RegExp(flags.filter, "i"), chosen(LIBRARIES, flags.only)];
  const rows = ROWS.filter(({ name, group, heldOut }) =>
    heldOut ? flags.filter && filter.test(name) : filter.test(name) || filter.test(group),
  )
    .map((row) => ({ ...row, sides: row.sides.filter(({ library }) => libraries.includes(library)) }))
    .filter(({ sides }) => sides.length > 0);
  if (rows.length === 0) throw new Error("No row matches; --help lists them");
  return rows;
}

async function benchmark(rows: Row[], threadCounts: number[], rounds: number): Promise<Record<number, Measured[]>> {
  for (const { file } of rows.flatMap(({ sides }) => sides)) await file?.();
  const server = await serve();
  const cache = await serve({ folder: MODELS, headers: { "Access-Control-Allow-Origin": server.origin } });
  const browser = await launchChromium();
  try {
    const open = pageOpener(browser, server);
    const urlOf = (path: string) => `${cache.origin}/${relative(MODELS, path).replaceAll(sep, "/")}`;
    const labels = new Map(rows.map(({ group, sides }) => [group, sides.map(labelOf)]));
    const results: Record<number, Measured[]> = {};
    for (const threads of threadCounts) {
      results[threads] = [];
      for (const row of rows)
        results[threads].push(await measure(row, { open, urlOf, threads, rounds, profile: flags.profile }));
      console.log(`${report(results[threads], labels, threads)}\n`);
    }
    for (const { name, note } of rows) if (note) console.log(`${name}: ${note}`);
    console.log(`On ${cpus()[0]?.model} (${cpus().length} cores), Chromium ${browser.version()}.`);
    return results;
  } finally {
    await browser.close();
    server.close();
    cache.close();
  }
}

if (flags.help) {
  console.log(USAGE);
} else {
  const threadCounts = flags.threads.split(",").map((text) => count(text, "--threads"));
  const results = await benchmark(chosenRows(), threadCounts, count(flags.rounds, "--rounds"));
  if (flags.json) writeFileSync(flags.json, JSON.stringify(results, null, 2));
  const problems = Object.values(results).flatMap((rows) => rows.flatMap((row) => [row.failures, row.differences]));
  if (problems.some((byLibrary) => Object.keys(byLibrary).length > 0)) process.exitCode = 1;
}
