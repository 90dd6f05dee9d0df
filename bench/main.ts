// Times numlane beside its peers in one Chromium. `npm run bench -- --help` lists the flags.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { launchChromium } from "../scripts/browser/launch.js";
import { serve } from "../scripts/browser/server.js";
import { METHODS, measureAll } from "./driver/measure.js";
import { type Options, parseOptions, USAGE } from "./driver/options.js";
import { pageOpener, Tab } from "./driver/tab.js";
import { terminalReport } from "./report/text.js";
import { isWrong, type Results } from "./results.js";
import { allRows } from "./rows/index.js";
import { matching } from "./rows/row.js";

const pageSource = (library: string, { threads, sweep }: Options) => `
  import { load } from "./libraries/${library}.ts";
  import { Runner } from "./page/runner.ts";
  import { allRows } from "./rows/index.ts";
  export default new Runner(await load(${threads}), allRows(${JSON.stringify(sweep)}));`;

async function benchmark(options: Options): Promise<Results> {
  const { filter, free, sweep, threads } = options;
  const suitable = allRows(sweep).filter(({ group }) => free || sweep || group === "programs");
  const rows = matching(suitable, filter);
  const method = free ? METHODS[sweep ? "sweep" : "main"] : METHODS.noFree;

  // Without isolation there is no shared memory, which is the only way to hold jax-js to one thread.
  const server = await serve({ isolated: threads || sweep !== undefined });
  const browser = await launchChromium();
  try {
    const flags = [threads && "--threads", !free && "--no-free", sweep && `--dtype ${sweep.dtype}`].filter(Boolean);
    const open = pageOpener(browser, server);
    const tabs = options.libraries.map((library) => new Tab(library, open, pageSource(library, options)));
    return {
      command: [`npm run bench${sweep ? ":sweep" : ""}`, ...(flags.length > 0 ? ["--", ...flags] : [])].join(" "),
      machine: `${cpus()[0]?.model} (${cpus().length} cores), Chromium ${browser.version()}`,
      ...(await measureAll(rows, tabs, method, free)),
    };
  } finally {
    await browser.close();
    server.close();
  }
}

const options = parseOptions();
if (options) {
  const results = await benchmark(options);
  console.log(terminalReport(results));
  if (options.json) writeFileSync(options.json, JSON.stringify(results, null, 2));
  if (results.rows.some(isWrong)) process.exitCode = 1;
} else {
  console.log(USAGE);
}
