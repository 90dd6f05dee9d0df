// How time grows from the benchmark's sizes to ten times those, in Chromium: npm run bench:scaling -- [--filter REGEX]
import { parseArgs } from "node:util";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { COMMON_FLAGS, FLAG } from "../driver/options.js";
import { pageOpener } from "../driver/tab.js";
import { CONTROLS, JOBS, SIZES } from "./jobs.js";
import type time from "./time.js";

// The first size fits in the processor's cache and the second does not. The step to a third is free of that effect.
const sizes = [...SIZES, 2 * SIZES[1]];

const { values } = parseArgs({ options: { filter: COMMON_FLAGS.filter, "no-build": FLAG, scaling: FLAG } });
const server = await serve();
const browser = await launchChromium();

try {
  const open = pageOpener(browser, server);
  console.log(`Chromium ${browser.version()}, one thread. Linear time has ratios of 10 and 2.\n`);
  const heads = sizes.map((size) => `${size / 1e6}M, ms`).join(" | ");
  console.log(`| Job | ${heads} | Ten times | Twice that |\n| --- |${" --: |".repeat(5)}`);
  for (const name of Object.keys({ ...CONTROLS, ...JOBS }).filter((name) => new RegExp(values.filter).test(name))) {
    const { page, exported } = await open<typeof time>('export { default } from "./scaling/time.ts";');
    const times = await exported.evaluate((timesOf, job) => timesOf(job.name, job.sizes), { name, sizes });
    const [small = 0, large = 0, largest = 0] = times;
    const cells = [...times.map((ms) => ms.toFixed(2)), (large / small).toFixed(1), (largest / large).toFixed(1)];
    console.log(`| ${name} | ${cells.join(" | ")} |`);
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
