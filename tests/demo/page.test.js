// The page as a whole, on a host that sends no isolation headers and in a browser with no GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { alerts, drawn, mounted, shows, startPlayground } from "./playground.js";

const open = await startPlayground({ isolated: false });

test("on a dark phone", async (t) => {
  const phone = { viewport: { width: 320, height: 640 }, colorScheme: "dark", reducedMotion: "reduce" };
  const page = await open(t, "code", phone);

  await t.test("the keyboard passes through the editor", async () => {
    await page.getByRole("textbox", { name: "Code" }).press("Tab");
    assert.equal(await page.locator(":focus").textContent(), "How to show things");
  });

  await t.test("plots follow the theme", async () => {
    await shows(page, "#code-status", "Ran in");
    await drawn(page);
    const plot = await page.locator(".chart canvas").elementHandle();
    const dark = await plot.evaluate((canvas) => canvas.toDataURL());
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await background(), "rgb(15, 14, 21)");
    await page.emulateMedia({ colorScheme: "light" });
    assert.equal(await background(), "rgb(245, 245, 248)");
    await page.waitForFunction(([canvas, old]) => canvas.toDataURL() !== old, [plot, dark]);
  });

  await t.test("the keyboard reaches every section, and each fits", async () => {
    await page.getByRole("link", { name: "Code" }).focus();
    for (const section of ["code", "manual", "photo", "simulation", "training", "inspect", "benchmark", "gpu"]) {
      await page.keyboard.press("Enter");
      await mounted(page, section);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320, section);
      assert.deepEqual(await alerts(page), []);
      await page.keyboard.press("Tab");
    }
  });

  await t.test("a back end that is unavailable says why", async () => {
    assert.ok(await page.getByLabel("Use threads").isDisabled());
    await shows(page, "#gpu-adapter", "WebGPU found no graphics adapter");
    assert.ok(await page.locator("#gpu-run").isDisabled());
    await page.getByRole("link", { name: "Simulation" }).click();
    await shows(page, "#simulation-backend", /Threads need a cross-origin-isolated page.*WebGPU found no graphics/);
    for (const name of ["threads", "WebGPU"]) assert.ok(await page.getByRole("radio", { name }).isDisabled());
    await shows(page, "#simulation-facts", "Step0");
  });
});
