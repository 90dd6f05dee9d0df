// Runs `node:test` files in a browser, each in a fresh page: node tests/harness/run.js FILE...
//
//   --engine NAME    chromium (the default), firefox or webkit; several run side by side
//   --not-isolated   pages are not cross-origin isolated, and so have no shared memory
//   --gpu            Chromium and Firefox have WebGPU, each on a software adapter
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { serve } from "../../scripts/browser/server.js";
import { startBrowser } from "../../scripts/browser/webdriver.js";
import { runFile } from "./run-file.js";

const { values, positionals: files } = parseArgs({
  options: {
    engine: { type: "string", multiple: true, default: ["chromium"] },
    "not-isolated": { type: "boolean" },
    gpu: { type: "boolean" },
  },
  allowPositionals: true,
});
const isolated = !values["not-isolated"];
const server = await serve({ isolated });
let passed = 0;
let failed = 0;

async function runIn(engine) {
  const browser = await startBrowser(engine, { gpu: values.gpu, isolated });
  try {
    console.log(`${engine} ${(await browser.getCapabilities()).getBrowserVersion()}`);
    for (const file of files) {
      const start = performance.now();
      const results = await runFile(browser, server, resolve(file));
      const failures = results.filter(({ problem }) => problem !== undefined);
      passed += results.length - failures.length;
      failed += failures.length;

      const seconds = ((performance.now() - start) / 1000).toFixed(1);
      console.log(`${failures.length > 0 ? "✖" : "✔"} ${engine}: ${file} (${results.length} tests, ${seconds} s)`);
      for (const { name, problem } of failures) console.log(`  ✖ ${name}\n${problem.replace(/^/gm, "      ")}`);
    }
  } finally {
    await browser.quit();
  }
}

// Each runs to its end, so that a browser that breaks leaves no other behind.
for (const { status, reason } of await Promise.allSettled(values.engine.map(runIn))) {
  if (status === "fulfilled") continue;
  console.error(reason);
  failed++;
}

server.close();
console.log(`${passed} passed, ${failed} failed`);
if (failed > 0 || passed === 0) process.exitCode = 1;
