// The time from `import` to a first result, in a fresh page or process each time: npm run bench:startup
import { execFileSync } from "node:child_process";
import { bundle } from "../scripts/browser/bundle.js";
import { BLANK_PAGE, serve } from "../scripts/browser/server.js";
import { inNewTab, startBrowser } from "../scripts/browser/webdriver.js";
import { root } from "../scripts/toolchain/index.js";

const RUNS = 11;
/** A new renderer is busy starting for a while, and would share the cores with what is timed. */
const SETTLING_MS = 700;

/** An app that turns pixels into brightness. It exports the time at which it has the result. */
const app = (entry: string): string => `
  import * as np from ${JSON.stringify(entry)};
  ${entry.includes("fetch") ? 'await np.init(globalThis.location && "/dist/numlane.wasm");' : ""}
  const image = np.array(new Uint8ClampedArray(64 * 64 * 4).fill(8)).reshape(64, 64, 4);
  const gray = image.get("..., :3").astype("float32").mul([0.25, 0.625, 0.125]).sum(-1).toTypedArray();
  if (gray[0] !== 8) throw new Error("wrong result");
  export default performance.now();`;

/** An expression for the milliseconds that the app at `url` takes, fetching and compiling included. */
const timed = (url: string): string =>
  `(async (start) => (await import(${JSON.stringify(url)})).default - start)(performance.now())`;

interface Start {
  total: number;
  /** The part spent fetching. */
  download?: number;
}

async function report(name: string, measure: () => Start | Promise<Start>): Promise<void> {
  const starts: Start[] = [];
  for (let run = 0; run < RUNS; run++) starts.push(await measure());
  starts.sort((a, b) => a.total - b.total);
  const [least, median, most] = [0, RUNS >> 1, RUNS - 1].map((k) => starts[k]?.total.toFixed(1));
  console.log(`| ${name} | ${median} | ${starts[RUNS >> 1]?.download?.toFixed(1) ?? ""} | ${least} to ${most} |`);
}

const server = await serve({ isolated: false });
// Playwright would watch every request and script, which adds to the time.
const browser = await startBrowser("chromium");

/** Serves the app as it would be shipped: minified, and without the GPU's module, which is loaded later. */
async function serveApp(entry: string): Promise<void> {
  const stdin = { contents: app(entry), resolveDir: root };
  server.addScript("/app.js", await bundle({ stdin, plugins: [], minify: true, external: ["./backend-*"] }));
}

/** A new tab has a process of its own, and the server lets nothing be cached. */
function inChromium(): Promise<Start> {
  return inNewTab(browser, server.origin + BLANK_PAGE, async () => {
    await browser.sleep(SETTLING_MS);
    const total = await browser.executeScript<number>(`return ${timed("/app.js")}`);
    const download = await browser.executeScript<number>(() =>
      performance.getEntriesByType("resource").reduce((sum, { duration }) => sum + duration, 0),
    );
    return { total, download };
  });
}

function inNode(entry: string): Start {
  const url = `data:text/javascript,${encodeURIComponent(app(import.meta.resolve(entry)))}`;
  const args = ["--input-type=module", "--eval", `process.stdout.write(String(await ${timed(url)}))`];
  return { total: Number(execFileSync(process.execPath, args, { encoding: "utf8" })) };
}

try {
  const version = (await browser.getCapabilities()).getBrowserVersion();
  console.log(`Chromium ${version} from localhost, Node ${process.versions.node}; ${RUNS} cold starts.\n`);
  console.log("| Start | Median, ms | Of which fetching | Range |\n| --- | --: | --: | --: |");
  for (const entry of ["numlane", "numlane/fetch"]) {
    await serveApp(entry);
    await report(`\`${entry}\`, Chromium`, inChromium);
    await report(`\`${entry}\`, Node`, () => inNode(entry));
  }
} finally {
  await browser.quit();
  server.close();
}
