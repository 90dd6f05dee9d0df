import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "../../scripts/browser/launch.js";
import { serve } from "../../scripts/browser/server.js";
import { buildDemo } from "../../scripts/demo.js";

// Three pixels by two: red, green, blue; white, black, orange.
const PHOTO = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255, 200, 100, 50, 255];

const server = await serve({ folder: await buildDemo() });
const browser = await launchChromium();
after(async () => {
  await browser.close();
  server.close();
});

const shows = (page, text) => page.locator("#timing", { hasText: text }).waitFor();

async function openDemo(t, options) {
  const page = await browser.newPage(options);
  const uncaught = [];
  page.on("pageerror", (error) => uncaught.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual(uncaught, []);
  });
  await page.goto(server.origin);
  await shows(page, /1200 × 800 pixels in [\d.]+ ms/);
  return page;
}

/** The bytes of a PNG file of `PHOTO`. */
function photoBytes(page) {
  return page.evaluate(async (pixels) => {
    const canvas = new OffscreenCanvas(3, 2);
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels), 3, 2), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
  }, PHOTO);
}

const pick = (page, name, bytes) =>
  page.getByLabel("Photo").setInputFiles({ name, mimeType: "image/png", buffer: Buffer.from(bytes) });

const pixelsOf = (page) =>
  page.locator("canvas").evaluate((canvas) => [...canvas.getContext("2d").getImageData(0, 0, 3, 2).data]);

test("every filter changes the generated picture in its own way", async (t) => {
  const page = await openDemo(t);
  const looks = new Set();
  const look = async () => looks.add(await page.locator("canvas").evaluate((canvas) => canvas.toDataURL()));
  const names = await page.locator("option").allTextContents();
  for (const name of names) {
    await page.getByRole("combobox").selectOption(name);
    await shows(page, `${name} at 100%`);
    await look();
  }
  await page.getByLabel("Strength").fill("0");
  await look();
  assert.ok(names.length >= 3);
  assert.equal(looks.size, names.length + 1);
});

test("a picked photo is filtered to the right values", async (t) => {
  const page = await openDemo(t);
  await pick(page, "photo.png", await photoBytes(page));
  await shows(page, "3 × 2 pixels");

  await page.getByRole("combobox").selectOption("Grayscale");
  const grays = [76, 150, 29, 255, 0, 124].flatMap((gray) => [gray, gray, gray, 255]);
  assert.deepEqual(await pixelsOf(page), grays);

  await page.getByLabel("Strength").fill("0");
  assert.deepEqual(await pixelsOf(page), PHOTO);
});

test("a dropped photo is shown", async (t) => {
  const page = await openDemo(t);
  await page.getByLabel("Strength").fill("0");
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], "photo.png"));
      return transfer;
    },
    await photoBytes(page),
  );
  await page.dispatchEvent("canvas", "drop", { dataTransfer });
  await shows(page, "3 × 2 pixels");
  assert.deepEqual(await pixelsOf(page), PHOTO);
});

test("a file that is no picture gives an error in place, which the next photo clears", async (t) => {
  const page = await openDemo(t);
  await pick(page, "notes.png", "plain text");
  assert.match(await page.getByRole("alert").textContent(), /"notes\.png" is not a picture/);

  await pick(page, "photo.png", await photoBytes(page));
  await shows(page, "3 × 2 pixels");
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("the page is isolated, and fits a phone", async (t) => {
  const page = await openDemo(t, { viewport: { width: 320, height: 640 } });
  assert.equal(await page.evaluate(() => crossOriginIsolated), true);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});
