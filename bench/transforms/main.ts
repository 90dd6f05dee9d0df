// `compile` and `vmap`, beside the same written by hand and beside jax-js: npm run bench:transforms
import { parseArgs } from "node:util";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { COMMON_FLAGS, FLAG } from "../driver/options.js";
import { pageOpener } from "../driver/tab.js";
import { formatTime } from "../report/cells.js";
import { aligned } from "../report/text.js";
import type time from "./networks.js";
import type { Sizes } from "./networks.js";
import { tinyPrograms } from "./tiny.js";

const { values: flags } = parseArgs({
  options: { ...COMMON_FLAGS, transforms: FLAG, runs: { type: "string", default: "41" } },
});
const filter = new RegExp(flags.filter);

const WAYS = ["numlane", "compiled", "by hand", "jax-js"];
const SIZES: Sizes[] = [
  [4, 2, 5, 1],
  [17, 10, 21, 3],
  [65, 31, 63, 10],
  [129, 784, 65, 10],
];

const server = await serve({ isolated: false });
const browser = await launchChromium();
const open = pageOpener(browser, server);

async function networkRow(row: Parameters<typeof time>[0], sizes: Sizes): Promise<string[]> {
  const cells: string[] = [];
  let expected: number | undefined;
  for (const way of WAYS) {
    const { page, exported } = await open<typeof time>('export { default } from "./transforms/networks.ts";');
    const outcome = await exported.evaluate((run, args) => run(...args), [row, way, sizes] as Parameters<typeof time>);
    await page.close();
    expected ??= outcome?.[1];
    if (outcome && !(Math.abs(outcome[1] / Number(expected) - 1) < 1e-3)) throw new Error(`${way} disagrees on ${row}`);
    cells.push(outcome ? formatTime(outcome[0]) : "-");
  }
  return [`${row}, ${sizes[0]} of ${sizes.slice(1).join("-")}`, ...cells];
}

try {
  const programs = await tinyPrograms(open, filter, Number(flags.runs));
  if (programs.length > 2) console.log(`${aligned(programs).join("\n")}\n`);
  const lines = [["Network", ...WAYS]];
  for (const row of ["per-sample gradients", "training step"] as const)
    for (const sizes of filter.test(row) ? SIZES : []) lines.push(await networkRow(row, sizes));
  if (lines.length > 1) console.log(aligned(lines).join("\n"));
} finally {
  await browser.close();
  server.close();
}
