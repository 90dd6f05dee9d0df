// Times numlane beside its peers in one Chromium. `npm run bench -- --help` lists the flags.
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { launchChromium } from "../scripts/browser/launch.js";
import { serve } from "../scripts/browser/server.js";
import { METHODS, measureAll } from "./driver/measure.js";
import { NativeHost } from "./driver/native.js";
import { type Options, parseOptions, USAGE } from "./driver/options.js";
import { rowProgress, showProgress } from "./driver/progress.js";
import { pyodideSource } from "./driver/python.js";
import { pageOpener, Tab } from "./driver/tab.js";
import { terminalReport } from "./report/text.js";
import { isWrong, OURS, type Results } from "./results.js";
import { allRows } from "./rows/index.js";
import { matching } from "./rows/row.js";

const pageSource = async (library: string, { suite, threads }: Options) => `
  ${library === "pyodide" ? await pyodideSource() : ""}
  ${library === "jax-js" && !threads ? 'import "./page/no-shared-memory.ts";' : ""}
  import { load } from "./libraries/${library}.ts";
  import { Runner } from "./page/runner.ts";
  import { allRows } from "./rows/index.ts";
  export default new Runner(await load(${library === "pyodide" ? "pyodide" : threads}), allRows(${JSON.stringify(suite)}));`;

async function benchmark(options: Options): Promise<Results> {
  const { filter, free, quick, suite, threads } = options;
  const { science, scipy, sweep } = suite;
  const kind = sweep ? "sweep" : science ? "science" : scipy ? "scipy" : "main";
  const suitable = allRows(suite).filter(({ group }) => free || kind !== "main" || group === "programs");
  const rows = matching(suitable, filter);
  const method = free ? METHODS[quick && kind !== "main" ? "quick" : kind] : METHODS.noFree;

  const server = await serve({ isolated: threads || kind !== "main" });
  const browser = await launchChromium();
  const native = new NativeHost(rows);
  try {
    const flags = [
      threads && "--threads",
      !free && "--no-free",
      quick && "--quick",
      sweep && `--dtype ${sweep.dtype}`,
      sweep?.seed !== undefined && `--seed ${sweep.seed}`,
    ].filter(Boolean);
    const open = pageOpener(browser, server);
    const tabs = await Promise.all(
      options.libraries.map(async (library) =>
        library === native.library ? native : new Tab(library, open, await pageSource(library, options)),
      ),
    );
    return {
      command: [
        `npm run bench${kind === "main" ? "" : `:${kind}`}`,
        ...(flags.length > 0 ? ["--", ...flags] : []),
      ].join(" "),
      machine: `${cpus()[0]?.model} (${cpus().length} cores), Chromium ${browser.version()}`,
      ...(await measureAll(rows, tabs, method, free, rowProgress(rows)).finally(() => showProgress(""))),
    };
  } finally {
    await native.close();
    await browser.close();
    server.close();
  }
}

const options = parseOptions();
if (options) {
  const results = await benchmark(options);
  console.log(terminalReport(results));
  if (options.json) writeFileSync(options.json, JSON.stringify(results, null, 2));
  // The peers are known to be wrong in some scientific functions and on some layouts.
  const isLenient = options.suite.science || options.suite.sweep?.seed !== undefined;
  if (results.rows.some((row) => (isLenient ? OURS in row.failures : isWrong(row)))) process.exitCode = 1;
} else {
  console.log(USAGE);
}
