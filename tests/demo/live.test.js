// The sections that keep computing.
import assert from "node:assert/strict";
import { test } from "node:test";
import { softwareGpuFlags } from "../../scripts/browser/flags.js";
import { alerts, factsOf, shows, startPlayground } from "./playground.js";

const open = await startPlayground({ flags: softwareGpuFlags });
const SMALL = { viewport: { width: 400, height: 600 } };

test("the simulation grows the same pattern on each back end", async (t) => {
  const page = await open(t, "simulation", { ...SMALL, reducedMotion: "reduce" });
  const facts = page.locator("#simulation-facts");
  await page.getByLabel("240 × 160").check();

  /** Restarts, plays two frames, and gives the green of each pixel, which rises with v. */
  const play = () =>
    page.evaluate(async () => {
      const find = (name) => document.getElementById(`simulation-${name}`);
      const step = (count) =>
        new Promise((resolve) => {
          const seen = () => find("facts").lastElementChild.lastElementChild.textContent === count && resolve();
          new MutationObserver(seen).observe(find("facts"), { childList: true });
        });
      find("restart").click();
      await step("0");
      find("play").click();
      await step("32");
      find("play").click();
      return [
        ...find("canvas")
          .getContext("2d")
          .getImageData(0, 0, 240, 160)
          .data.filter((_, i) => i % 4 === 1),
      ];
    });

  const inWasm = await play();
  assert.equal((await factsOf(facts))["Running on"], "1 thread");
  assert.ok(new Set(inWasm).size > 10);

  for (const [backend, ranOn] of Object.entries({ threads: /^\d threads$/, WebGPU: /^the GPU$/, wasm: /^1 thread$/ })) {
    await page.getByRole("radio", { name: backend }).check();
    const greens = await play();
    assert.match((await factsOf(facts))["Running on"], ranOn);
    assert.match((await factsOf(facts))["Frame time"], /^[\d.]+ [µm]?s$/);
    // The GPU's last bits can tip a pixel into the next shade.
    assert.ok(
      greens.every((green, i) => Math.abs(green - inWasm[i]) <= (backend === "WebGPU" ? 3 : 0)),
      backend,
    );
  }

  const canvas = page.locator("#simulation-canvas");
  const before = await canvas.evaluate((found) => found.toDataURL());
  await canvas.click();
  await page.waitForFunction((old) => document.getElementById("simulation-canvas").toDataURL() !== old, before);
  assert.deepEqual(await alerts(page), []);
});

test("the network learns, and waits while its section is out of view", async (t) => {
  const page = await open(t, "training", SMALL);
  const facts = () => factsOf(page.locator("#training-facts"));
  await page.getByLabel("Rings").check();
  await page.getByLabel("0.03").check();
  await shows(page, "#training-facts", /Test accuracy(9[5-9]|100)/);
  assert.ok(Number((await facts())["Training loss"]) < 0.6);

  await page.getByRole("link", { name: "Inspect" }).click();
  await page.getByText("Try a sample").click();
  const { Step } = await facts();
  await page.locator("#inspect .viewer canvas").first().waitFor();
  assert.equal((await facts()).Step, Step);
  assert.deepEqual(await alerts(page), []);
});

test("the benchmark can be stopped, and both of its sides agree", async (t) => {
  const page = await open(t, "benchmark", SMALL);
  const button = page.locator("#benchmark-run");
  await button.click();
  await page.waitForFunction(() => document.querySelector("#benchmark-progress").value > 0);
  await button.click();
  assert.equal(await page.locator("#benchmark-status").textContent(), "Stopped.");

  await page.getByLabel("Use threads").check();
  await button.click();
  await shows(page, "#benchmark-status", /^On \d threads, numlane was .* All results agree\.$/);
  assert.equal(await page.locator("#benchmark-progress").evaluate((bar) => bar.value), 1);
  assert.equal(await page.locator("#benchmark-rows li", { hasText: "results agree" }).count(), 8);
});
