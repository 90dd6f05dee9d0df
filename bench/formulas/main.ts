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
const ROUNDS = 3;

const server = await serve({ isolated: false });
const browser = await launchChromium();
const open = pageOpener(browser, server);

async function measure(way: Way, size: number): Promise<[number, number][]> {
  const { page, exported } = await open<typeof time>('export { default } from "./formulas/page.ts";');
  const results = await exported.evaluate((run, args) => run(...args), [way, size] as [Way, number]);
  await page.close();
  return results;
}

/** The ways take turns, and each row keeps its best time, so that a slow spell of the machine favours neither. */
async function measureBoth(size: number): Promise<Record<Way, [number, number][]>> {
  const best: Record<Way, [number, number][]> = { formula: [], chain: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const way of ["formula", "chain"] as const) {
      const rows = await measure(way, size);
      best[way] = rows.map(([median, digest], i) => [Math.min(median, best[way][i]?.[0] ?? median), digest]);
    }
  }
  return best;
}

try {
  const lines = [["Row", "Formula", "Chain", "Formula's speed"]];
  for (const size of SIZES) {
    const { formula: formulas, chain: chains } = await measureBoth(size);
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
