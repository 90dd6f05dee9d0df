// The time from `import` to a first result, in a fresh page or process each time: npm run bench:startup
import { execFileSync } from "node:child_process";
import { bundle } from "../scripts/browser/bundle.js";
import { launchChromium } from "../scripts/browser/launch.js";
import { BLANK_PAGE, serve } from "../scripts/browser/server.js";
import { root } from "../scripts/toolchain/index.js";

const RUNS = 11;

/** An app that turns pixels into brightness. It exports the time at which it has the result. */
const app = (entry: string): string => `
  import * as np from "${entry}";
  ${entry.endsWith("fetch") ? 'await np.init(globalThis.location && "/dist/numlane.wasm");' : ""}
  const image = np.array(new Uint8ClampedArray(64 * 64 * 4).fill(8)).reshape(64, 64, 4);
  const gray = image.get("..., :3").astype("float32").mul([0.25, 0.625, 0.125]).sum(-1).toTypedArray();
  if (gray[0] !== 8) throw new Error("wrong result");
  export default performance.now();`;

/** An expression for the milliseconds that the app at `url` takes, fetching and compiling included. */
const timed = (url: string): string =>
  `(async (start) => (await import(${JSON.stringify(url)})).default - start)(performance.now())`;

async function report(name: string, measure: () => number | Promise<number>): Promise<void> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  times.sort((a, b) => a - b);
  const [least, median, most] = [0, RUNS >> 1, RUNS - 1].map((k) => times[k]?.toFixed(1));
  console.log(`| ${name} | ${median} | ${least} to ${most} |`);
}

const server = await serve({ isolated: false });
const browser = await launchChromium();

/** Each page has a context of its own, and so a new process with no cache. */
async function inChromium(): Promise<number> {
  const page = await browser.newPage();
  await page.goto(server.origin + BLANK_PAGE);
  // Lets the new process finish starting, as it would have while a real page loaded.
  await page.waitForTimeout(100);
  const time = await page.evaluate<number>(timed("/app.js"));
  await page.close();
  return time;
}

function inNode(entry: string): number {
  const source = app(entry).replace(`"${entry}"`, JSON.stringify(import.meta.resolve(entry)));
  const script = `console.log(await ${timed(`data:text/javascript,${encodeURIComponent(source)}`)})`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "--eval", script], { encoding: "utf8" }));
}

try {
  console.log(`Chromium ${browser.version()} from localhost, Node ${process.versions.node}; ${RUNS} cold starts.\n`);
  console.log("| Start | Median, ms | Range |\n| --- | --: | --: |");
  for (const entry of ["numlane", "numlane/fetch"]) {
    const stdin = { contents: app(entry), resolveDir: root };
    server.addScript("/app.js", await bundle({ stdin, plugins: [], minify: true }));
    await report(`\`${entry}\`, Chromium, bundled`, inChromium);
    server.addScript("/app.js", await bundle({ stdin }));
    await report(`\`${entry}\`, Chromium, not bundled`, inChromium);
    await report(`\`${entry}\`, Node`, () => inNode(entry));
  }
} finally {
  await browser.close();
  server.close();
}
