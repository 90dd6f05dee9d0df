// Runs `node:test` files in Chromium, each in a fresh, cross-origin-isolated page: node tests/harness/run.js FILE...
// With --gpu, the pages have WebGPU on a software adapter.
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { softwareGpuFlags } from "../../scripts/browser/flags.js";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { runFile } from "./run-file.js";

const { values, positionals: files } = parseArgs({ options: { gpu: { type: "boolean" } }, allowPositionals: true });
const server = await serve();
const browser = await launchChromium(values.gpu ? softwareGpuFlags : []);
let passed = 0;
let failed = 0;

for (const file of files) {
  const start = performance.now();
  const results = await runFile(browser, server, resolve(file));
  const failures = results.filter(({ problem }) => problem !== undefined);
  passed += results.length - failures.length;
  failed += failures.length;

  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(`${failures.length > 0 ? "✖" : "✔"} ${file} (${results.length} tests, ${seconds} s)`);
  for (const { name, problem } of failures) console.log(`  ✖ ${name}\n${problem.replace(/^/gm, "      ")}`);
}

await browser.close();
server.close();
console.log(`${passed} passed, ${failed} failed`);
if (failed > 0 || passed === 0) process.exitCode = 1;
