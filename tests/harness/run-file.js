import { fileURLToPath } from "node:url";
import { bundle, urlPathOf } from "../../scripts/browser/bundle.js";
import { BLANK_PAGE } from "../../scripts/browser/server.js";
import { inNewTab } from "../../scripts/browser/webdriver.js";

const inPage = (name) => fileURLToPath(new URL(`page/${name}.js`, import.meta.url));

function bundleTests(file) {
  const contents = `import { runTests } from "node:test";
    runTests(() => import(${JSON.stringify(file)})).then(globalThis.report);`;
  return bundle({
    stdin: { contents, resolveDir: "." },
    alias: { "node:test": inPage("test"), "node:assert/strict": inPage("assert") },
    inject: [inPage("process")],
  });
}

/** Runs in the page. An `import()` from here would run the tests in Firefox's sandbox, whose errors the page misses. */
function addScript(src, report) {
  window.report = report;
  document.head.append(Object.assign(document.createElement("script"), { type: "module", src }));
}

/** Runs one test file. Gives `{ name, problem }` for each test, and for anything that went wrong outside the tests. */
export async function runFile(browser, server, file) {
  try {
    // Beside the source, so that URLs relative to `import.meta.url` lead where they do in Node.
    const script = `${urlPathOf(file)}.bundle.js`;
    server.addScript(script, await bundleTests(file));
    const run = () => browser.executeAsyncScript(addScript, script);
    const { results, printed } = await inNewTab(browser, server.origin + BLANK_PAGE, run);
    for (const line of printed) console.log(`  [page] ${line}`);
    return results;
  } catch (error) {
    return [{ name: "the page", problem: error.message }];
  }
}
