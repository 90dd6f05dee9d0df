// `np.loadTable` beside Papa Parse and d3-dsv, from a string to typed values: npm run bench:tables
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { pageOpener } from "../driver/tab.js";
import { formatRatio, formatTime } from "../report/cells.js";
import { aligned } from "../report/text.js";
import { geometricMean } from "../results.js";
import type time from "./page.js";
import type { ReaderName } from "./page.js";
import { TABLES } from "./texts.js";

const READERS: ReaderName[] = ["numlane", "Papa Parse", "d3 autoType", "d3 typed by hand"];
const ROWS = [151, 4999, 200_003];

const server = await serve({ isolated: false });
const browser = await launchChromium();
const open = pageOpener(browser, server);

async function measure(table: string, rows: number): Promise<number[]> {
  const [times, digests] = [[] as number[], new Set<string>()];
  for (const reader of READERS) {
    const { page, exported } = await open<typeof time>('export { default } from "./tables/page.ts";');
    const [milliseconds, digest] = await exported.evaluate((run, args) => run(...args), [reader, table, rows] as [
      ReaderName,
      string,
      number,
    ]);
    await page.close();
    times.push(milliseconds);
    digests.add(digest);
  }
  if (digests.size > 1) throw new Error(`The readers disagree on ${table}: ${[...digests].join("; ")}`);
  return times;
}

try {
  const lines = [["Table", ...READERS, "Against automatic", "Against the fastest"]];
  const ratios: number[][] = [];
  for (const table of Object.keys(TABLES)) {
    for (const rows of ROWS) {
      const [ours = Number.NaN, ...peers] = await measure(table, rows);
      const own = [peers.slice(0, -1), peers].map((times) => Math.min(...times) / ours);
      ratios.push(own);
      lines.push([`${table}, ${rows} rows`, ...[ours, ...peers].map(formatTime), ...own.map(formatRatio)]);
    }
  }
  const means = [0, 1].map((i) => formatRatio(geometricMean(ratios.flatMap((own) => own[i] ?? []))));
  console.log(aligned([...lines, ["Geometric mean", ...READERS.map(() => ""), ...means]]).join("\n"));
} finally {
  await browser.close();
  server.close();
}
