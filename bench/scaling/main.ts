// How time grows from the benchmark's sizes to ten times those, in Chromium: npm run bench:scaling -- [--filter REGEX]
import { parseArgs } from "node:util";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { COMMON_FLAGS, FLAG } from "../driver/options.js";
import { pageOpener } from "../driver/tab.js";
import { JOBS, SIZES } from "./jobs.js";
import type time from "./time.js";

const { values } = parseArgs({ options: { filter: COMMON_FLAGS.filter, "no-build": FLAG, scaling: FLAG } });
const server = await serve();
const browser = await launchChromium();

try {
  const open = pageOpener(browser, server);
  console.log(`Chromium ${browser.version()}, one thread. A ratio of 10 is linear, and of 11.7 is n log n.\n`);
  console.log(`| Job | ${SIZES.map((size) => `${size / 1e6}M, ms`).join(" | ")} | Ratio |\n| --- | --: | --: | --: |`);
  for (const name of Object.keys(JOBS).filter((name) => new RegExp(values.filter).test(name))) {
    const { page, exported } = await open<typeof time>('export { default } from "./scaling/time.ts";');
    const [small = 0, large = 0] = await exported.evaluate((timesOf, job) => timesOf(job), name);
    console.log(`| ${name} | ${small.toFixed(2)} | ${large.toFixed(1)} | ${(large / small).toFixed(1)} |`);
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
