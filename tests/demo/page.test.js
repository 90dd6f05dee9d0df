// The page as a whole, on a host that sends no isolation headers and in a browser with no GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import { alerts, drawn, inSight, mounted, shows, startPlayground } from "./playground.js";

const open = await startPlayground({ isolated: false });

test("on a dark phone", async (t) => {
  const phone = { viewport: { width: 320, height: 640 }, hasTouch: true, colorScheme: "dark", reducedMotion: "reduce" };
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
    for (const section of [
      "code",
      "manual",
      "photo",
      "simulation",
      "training",
      "search",
      "inspect",
      "benchmark",
      "gpu",
    ]) {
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

  await t.test("a stroke up the dish draws, and does not scroll", async () => {
    await page.evaluate(() => scrollTo(0, 0));
    const dish = await page.locator("#simulation-canvas").elementHandle();
    const before = await dish.evaluate((canvas) => canvas.toDataURL());
    const { x, y, width, height } = await dish.boundingBox();
    const session = await page.context().newCDPSession(page);
    const touch = (type, ...heights) =>
      session.send("Input.dispatchTouchEvent", { type, touchPoints: heights.map((y) => ({ x: x + width / 2, y })) });
    await touch("touchStart", y + 0.9 * height);
    for (const share of [0.7, 0.5, 0.3, 0.1]) await touch("touchMove", y + share * height);
    await touch("touchEnd");
    await page.waitForFunction(([canvas, old]) => canvas.toDataURL() !== old, [dish, before]);
    assert.equal(await page.evaluate(() => scrollY), 0);
  });

  await t.test("a picture stays in sight of its last control", async () => {
    const pictures = { Photo: "#photo-frame", Simulation: "#simulation-canvas", Training: "#training-canvas" };
    for (const [name, picture] of Object.entries(pictures)) {
      await page.getByRole("link", { name }).click();
      const control = page.locator(`#${name.toLowerCase()} .controls :is(button, input)`).last();
      await control.evaluate((found) => found.scrollIntoView({ block: "end" }));
      await inSight(control);
      await inSight(page.locator(picture));
    }
  });

  await t.test("a message comes into sight", async () => {
    for (const name of ["Photo", "Inspect"]) {
      await page.getByRole("link", { name }).click();
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      const chooser = page.locator(`#${name.toLowerCase()}-file`);
      await chooser.setInputFiles({ name: "bad.npy", mimeType: "text/plain", buffer: Buffer.from("?") });
      await inSight(page.getByRole("alert"));
    }
  });
});

test("after a failed download", async (t) => {
  const page = await open(t, "gpu");
  const banner = page.locator("#download-failed");
  /** Runs `act` while no script that matches `pattern` can be had, until the page has said so. */
  async function without(pattern, act) {
    await page.route(pattern, (route) => route.abort());
    await act();
    await banner.waitFor();
    await page.unroute(pattern);
  }
  const visit = (name) => () => page.getByRole("link", { name }).click();

  await t.test("a section's script is tried again when the visitor asks", async () => {
    await without("**/*.js", visit("Inspect"));
    await banner.getByText("Try again").dispatchEvent("click");
    await page.getByText("Try a sample").click();
    await shows(page, "#inspect-status", "3 arrays");
    await banner.waitFor({ state: "hidden" });
  });

  await t.test("a worker is tried again unasked, and answers the calls that waited", async () => {
    await without("**/*-worker.js", visit("Code"));
    await shows(page, "#code-status", "Ran in");
    await drawn(page);
    await banner.waitFor({ state: "hidden" });
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("so are the modules that the editor's code imports", async () => {
    await without("**/code-{numlane,torch}.js", () => page.reload());
    await banner.getByText("Try again").dispatchEvent("click");
    await shows(page, "#code-status", "Ran in");
    // The next run's worker is downloaded too, and may be the last to arrive.
    await banner.waitFor({ state: "hidden" });
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("asking during a try that then fails still counts", async (t) => {
    const page = await open(t, "manual");
    // With no pause ever over, only the button can start a try.
    await page.evaluate(() => {
      const wait = setTimeout;
      window.setTimeout = (act, milliseconds) => (milliseconds >= 1000 ? 0 : wait(act, milliseconds));
    });
    const ask = () => page.locator("#download-retry").dispatchEvent("click");
    let tries = 0;
    await page.route("**/training-worker.js", async (route) => {
      if (++tries === 2) await ask();
      await (tries <= 2 ? route.abort() : route.continue());
    });
    await page.getByRole("link", { name: "Training" }).click();
    await page.locator("#download-failed").waitFor();
    await ask();
    await mounted(page, "training");
    assert.equal(tries, 3);
  });

  await t.test("a worker that throws as it starts fails its calls, and can be tried again", async () => {
    const broken = { contentType: "text/javascript", body: 'throw new Error("No room");' };
    await page.route("**/*-worker.js", (route) => route.fulfill(broken));
    await page.reload();
    await shows(page, "#code-status", "Failed");
    assert.match((await alerts(page)).join(), /^[^,]*No room$/);
    await visit("Training")();
    await shows(page, "main > .notice", "No room");

    await page.unroute("**/*-worker.js");
    await page.getByRole("button", { name: "Try again" }).click();
    await mounted(page, "training");
    assert.equal(await page.locator("#training .chart").count(), 1);
    await visit("Code")();
    await page.getByRole("button", { name: "Run", exact: true }).click();
    await shows(page, "#code-status", "Ran in");
    await drawn(page);
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("the page's first script leaves a way to reload", async () => {
    await without("**/main.js", () => page.reload());
    await banner.getByText("Reload the page").click();
    await mounted(page, "code");
  });
});
