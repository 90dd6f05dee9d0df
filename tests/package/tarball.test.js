import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { runNpm } from "../../scripts/toolchain/index.js";
import { EXPECTED, installApp, resultInNode, temporaryFolder } from "./app.js";

const packs = temporaryFolder();
// Without scripts, so that it packs the dist/ that the other tests ran on.
const packed = runNpm(["pack", "--json", "--ignore-scripts", "--pack-destination", packs], { stdio: "pipe" });
const [{ filename, files }] = JSON.parse(packed);
const app = installApp(["--offline", join(packs, filename)]);

test("the tarball holds the built package, and needs nothing built or fetched on install", () => {
  const outsideDist = files.map(({ path }) => path).filter((path) => !path.startsWith("dist/"));
  assert.deepEqual(outsideDist.sort(), ["LICENSE", "README.md", "package.json"]);
  const { dependencies, scripts } = JSON.parse(readFileSync(join(app, "node_modules/numlane/package.json"), "utf8"));
  assert.equal(dependencies, undefined);
  assert.equal(scripts.preinstall ?? scripts.install ?? scripts.postinstall, undefined);
});

const GRADIENT = [[2, 4], true];

test("it runs in Node", () => {
  assert.deepEqual(resultInNode(app, "embedded.js"), EXPECTED);
  assert.deepEqual(resultInNode(app, "tensors.js"), GRADIENT);
});

test("it runs in Chromium", async (t) => {
  const entryPoints = ["embedded.js", "tensors.js"];
  buildSync({ absWorkingDir: app, entryPoints, outdir: "bundled", bundle: true, format: "esm" });
  const server = await serve({ folder: app, isolated: false });
  t.after(server.close);
  const browser = await launchChromium();
  t.after(() => browser.close());

  for (const script of ["fetched.js", ...entryPoints, ...entryPoints.map((name) => `bundled/${name}`)]) {
    await t.test(script, async () => {
      const page = await browser.newPage();
      await page.goto(server.origin);
      const [printed] = await Promise.all([
        page.waitForEvent("console"),
        page.evaluate(async (url) => void (await import(url)), `/${script}`),
      ]);
      assert.deepEqual(JSON.parse(printed.text()), script.endsWith("tensors.js") ? GRADIENT : EXPECTED);
    });
  }
});

test("a strict TypeScript project accepts its declarations, which refuse a wrong dtype", () => {
  const strictly = ["--ignoreConfig", "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.doesNotThrow(() => runNpm(["exec", "--no", "--", "tsc", ...strictly, join(app, "typed.ts")]));
});
