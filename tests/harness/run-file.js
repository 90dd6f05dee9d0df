import { fileURLToPath } from "node:url";
import { bundle, urlPathOf } from "../../scripts/browser/bundle.js";
import { BLANK_PAGE } from "../../scripts/browser/server.js";

// Only a guard against a test that never ends.
const PATIENCE_MS = 10 * 60 * 1000;

const inPage = (name) => fileURLToPath(new URL(`page/${name}.js`, import.meta.url));

function bundleTests(file) {
  return bundle({
    stdin: { contents: `import ${JSON.stringify(file)}; export { runTests } from "node:test";`, resolveDir: "." },
    alias: { "node:test": inPage("test"), "node:assert/strict": inPage("assert") },
    inject: [inPage("process")],
  });
}

/** Runs one test file. Gives `{ name, problem }` for each test, and for anything that went wrong outside the tests. */
export async function runFile(browser, server, file) {
  const results = [];
  const page = await browser.newPage();
  page.on("console", (message) => console.log(`  [page] ${message.text()}`));
  page.on("pageerror", (error) => results.push({ name: "uncaught error", problem: error.stack || String(error) }));
  const watchdog = setTimeout(() => page.close({ reason: "The file did not finish in time" }), PATIENCE_MS);

  try {
    // Beside the source, so that URLs relative to `import.meta.url` lead where they do in Node.
    const script = `${urlPathOf(file)}.bundle.js`;
    server.addScript(script, await bundleTests(file));
    await page.exposeFunction("report", (name, problem) => void results.push({ name, problem }));
    await page.goto(server.origin + BLANK_PAGE);
    await page.evaluate(async (url) => (await import(url)).runTests(globalThis.report), script);
  } catch (error) {
    results.push({ name: results.length > 0 ? `after "${results.at(-1).name}"` : "loading", problem: error.message });
  } finally {
    clearTimeout(watchdog);
    await page.close();
  }
  return results;
}
