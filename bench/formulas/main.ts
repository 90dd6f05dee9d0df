// `np.evaluate` beside the same work written as a chain of methods: npm run bench:formulas
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { pageOpener } from "../driver/tab.js";
import { formatRatio, formatTime } from "../report/cells.js";
import { aligned } from "../report/text.js";
import { geometricMean } from "../results.js";
import type time from "./page.js";
import type { Way } from "./page.js";
import { ROWS } from "./rows.js";

const SIZES = [5, 1_000_003];

const server = await serve({ isolated: false });
const browser = await launchChromium();
const open = pageOpener(browser, server);

async function measure(way: Way, size: number): Promise<[number, number][]> {
  const { page, exported } = await open<typeof time>('export { default } from "./formulas/page.ts";');
  const results = await exported.evaluate((run, args) => run(...args), [way, size] as [Way, number]);
  await page.close();
  return results;
}

try {
  const lines = [["Row", "Formula", "Chain", "Formula's speed"]];
  for (const size of SIZES) {
    const [formulas, chains] = [await measure("formula", size), await measure("chain", size)];
    const ratios = Object.keys(ROWS).map((name, i) => {
      const [[ours = Number.NaN, digest] = [], [theirs = Number.NaN, expected] = []] = [formulas[i], chains[i]];
      if (digest !== expected) throw new Error(`The two ways disagree on ${name}: ${digest} and ${expected}`);
      lines.push([`${name}, ${size}`, formatTime(ours), formatTime(theirs), formatRatio(theirs / ours)]);
      return theirs / ours;
    });
    lines.push([`Geometric mean, ${size}`, "", "", formatRatio(geometricMean(ratios))]);
  }
  console.log(aligned(lines).join("\n"));
} finally {
  await browser.close();
  server.close();
}
