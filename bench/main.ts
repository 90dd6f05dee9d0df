// Times numlane beside its peers in one Chromium. `npm run bench -- --help` lists the flags.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { launchChromium } from "../scripts/browser/launch.js";
import { serve } from "../scripts/browser/server.js";
import { METHODS, measure } from "./driver/measure.js";
import { type Options, parseOptions, USAGE } from "./driver/options.js";
import { Tab } from "./driver/tab.js";
import { terminalReport } from "./report/text.js";
import { OURS, type Results } from "./results.js";
import { allRows } from "./rows/index.js";

function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${text}`);
}

async function benchmark(options: Options): Promise<Results> {
  const { filter, free, sweep, threads } = options;
  const rows = allRows(sweep)
    .filter(({ name, group }) => filter.test(name) || filter.source === group)
    .filter(({ group }) => free || sweep || group === "programs");
  if (rows.length === 0) throw new Error(`No row matches ${filter}`);
  const method = free ? METHODS[sweep ? "sweep" : "main"] : METHODS.noFree;

  // Without isolation there is no shared memory, which is the only way to hold jax-js to one thread.
  const server = await serve({ isolated: threads || sweep !== undefined });
  const browser = await launchChromium();
  try {
    const flags = [threads && "--threads", !free && "--no-free", sweep && `--dtype ${sweep.dtype}`].filter(Boolean);
    const results: Results = {
      command: [`npm run bench${sweep ? ":sweep" : ""}`, ...(flags.length > 0 ? ["--", ...flags] : [])].join(" "),
      machine: `${cpus()[0]?.model} (${cpus().length} cores), Chromium ${browser.version()}`,
      libraries: {},
      rows: [],
    };
    const tabs = options.libraries.map((library) => new Tab(library, browser, server, options));
    for (const tab of tabs) results.libraries[tab.library] = await tab.call("describe");
    for (const [index, row] of rows.entries()) {
      showProgress(`${index + 1}/${rows.length} ${row.name}`);
      results.rows.push(await measure(row, tabs, method, free));
    }
    return results;
  } finally {
    showProgress("");
    await browser.close();
    server.close();
  }
}

const options = parseOptions();
if (options) {
  const results = await benchmark(options);
  console.log(terminalReport(results));
  if (options.json) writeFileSync(options.json, JSON.stringify(results, null, 2));
  const wrong = results.rows.some((row) => OURS in row.failures || Object.keys(row.differences).length > 0);
  if (wrong) process.exitCode = 1;
} else {
  console.log(USAGE);
}
