// The GPU's benchmark, at its small sizes on a software adapter.
import assert from "node:assert/strict";
import { test } from "node:test";
import { softwareGpuFlags } from "../../scripts/browser/flags.js";
import { alerts, cellsOf, mounted, shows, startPlayground } from "./playground.js";

const open = await startPlayground({ flags: softwareGpuFlags });

const PATIENCE_MS = 5 * 60 * 1000;

/** Text that is in the code of each peer, and in no other. */
const PEER_MARKS = ["WEBGPU_CPU_FORWARD", "jax-js could not start"];

test("the GPU's benchmark", async (t) => {
  const page = await open(t, "gpu", { permissions: ["clipboard-read", "clipboard-write"] });
  const [button, copy] = [page.locator("#gpu-run"), page.locator("#gpu-copy")];
  const scripts = [];
  page.on("request", (request) => request.url().endsWith(".js") && scripts.push(request.url()));
  async function loadedPeers() {
    const code = await Promise.all([...new Set(scripts)].map(async (url) => (await fetch(url)).text()));
    return PEER_MARKS.filter((mark) => code.some((text) => text.includes(mark)));
  }
  // Again, now that the requests are noted.
  await page.reload();
  await mounted(page, "gpu");

  await t.test("says that the adapter is a software one, and loads no peer unasked", async () => {
    await shows(page, "#gpu-adapter", /only a software adapter \(.*swiftshader/);
    const small = page.getByLabel("Only check results");
    assert.deepEqual([await small.isChecked(), await small.isDisabled(), await copy.isDisabled()], [true, true, true]);
    assert.ok(scripts.length > 0);
    assert.deepEqual(await loadedPeers(), []);
  });

  await t.test("can be stopped, which ends its workers", async () => {
    const [worker] = await Promise.all([page.waitForEvent("worker"), button.click()]);
    await Promise.all([worker.waitForEvent("close"), button.click()]);
    assert.equal(await page.locator("#gpu-status").textContent(), "Stopped.");
  });

  await t.test("runs to the end, with the peers", async () => {
    await button.click();
    await page.locator("#gpu-status", { hasText: /^(Done|Failed)/ }).waitFor({ timeout: PATIENCE_MS });
    assert.deepEqual(await alerts(page), []);
    assert.equal(await page.locator("#gpu-progress").evaluate((bar) => bar.value), 1);
    assert.deepEqual(await loadedPeers(), PEER_MARKS);
  });

  await t.test("copies the results, with the adapter's name", async () => {
    await copy.click();
    await shows(page, "#gpu-copy", "Copied");
    const text = await page.evaluate(() => navigator.clipboard.readText());
    assert.match(text, /swiftshader \(a software adapter\).*numlane [\d.]+, jax-js [\d.]+, tfjs [\d.]+/);
    assert.match(text, /^GPT training step +ok +ok +ok$/m);
    assert.match(text, /^GPT training step, third +[1-9]/m);
  });

  await t.test("finds that every row agrees, and counts the calls of every model", async () => {
    assert.deepEqual(await page.locator("#gpu-report > p").allTextContents(), [
      "All 15 rows agree. The speed is unmeasured.",
    ]);
    const tables = page.locator("#gpu-report table");
    const [agreement, counts] = [await cellsOf(tables.first()), await cellsOf(tables.last())];
    assert.deepEqual(agreement, [...Array(13).fill(["ok", "ok", "ok"]), ...Array(2).fill(["ok", "-", "-"])]);
    assert.equal(counts.length, 8);
    for (const [dispatches, submissions, , , downloaded] of counts)
      for (const count of [dispatches, submissions, downloaded]) assert.match(count, /^[1-9]/);
  });
});
