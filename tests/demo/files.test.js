// The sections that take the visitor's files.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as np from "numlane";
import { alerts, cellsOf, drawn, drop, MARKUP, pixelsOf, shows, startPlayground } from "./playground.js";

const open = await startPlayground();

const file = (name, contents, mimeType = "application/octet-stream") => ({
  name,
  mimeType,
  buffer: Buffer.from(contents),
});

// Three pixels by two: red, green, blue; white, black, orange.
const PHOTO = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 255, 0, 0, 0, 255, 200, 100, 50, 255];

async function photoFile(page) {
  const bytes = await page.evaluate(async (pixels) => {
    const canvas = new OffscreenCanvas(3, 2);
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels), 3, 2), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
  }, PHOTO);
  return file("photo.png", bytes, "image/png");
}

test("the photo filter", async (t) => {
  const page = await open(t, "photo");
  const caption = (text) => shows(page, "#photo-caption", text);
  const filtered = page.locator("#photo-after");
  const choose = (chosen) => page.getByLabel("Choose a photo").setInputFiles(chosen);

  await t.test("starts on a picture of its own", () => caption(/1200 × 800 pixels in [\d.]+ m?s/));

  await t.test("refuses a file that is no picture, until the next photo", async () => {
    await choose(file(`${MARKUP}.png`, "plain text", "image/png"));
    await shows(page, ".notice", `"${MARKUP}.png" is not a picture`);
    await choose(await photoFile(page));
    await caption("3 × 2 pixels");
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("changes a photo in its own way with each filter", async () => {
    const names = await page.locator("#photo-filter label").allTextContents();
    const looks = new Set([String(PHOTO)]);
    for (const name of names) {
      await page.getByLabel(name).check();
      await caption(`${name} at 100%`);
      looks.add(String(await pixelsOf(filtered)));
    }
    assert.ok(names.length >= 8);
    assert.equal(looks.size, names.length + 1);
  });

  await t.test("gives the right values, and saves them", async () => {
    await page.getByLabel("Grayscale").check();
    await caption("Grayscale");
    const grays = [76, 150, 29, 255, 0, 124].flatMap((gray) => [gray, gray, gray, 255]);
    assert.deepEqual(await pixelsOf(filtered), grays);

    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save as PNG").click()]);
    await page.getByLabel("Strength").fill("0");
    await caption("at 0%");
    assert.deepEqual(await pixelsOf(filtered), PHOTO);

    await drop(page, "body", file("saved.png", readFileSync(await download.path()), "image/png"));
    await page.waitForFunction(
      () => document.querySelector("#photo-before").getContext("2d").getImageData(0, 0, 1, 1).data[0] !== 255,
    );
    assert.deepEqual(await pixelsOf(filtered), grays);
  });
});

test("the file inspector", async (t) => {
  const page = await open(t, "code");
  const viewer = page.locator("#inspect .viewer");
  const choose = (chosen) => page.getByLabel("Choose a file").setInputFiles(chosen);
  async function cellsIn(title) {
    await shows(page, "#inspect h3", title);
    await drawn(page);
    return cellsOf(viewer);
  }

  await t.test("opens an .npy that is dropped on the editor", async () => {
    await drop(page, ".cm-content", file("a.npy", np.save(np.array([[1, -2, 3]], "int16"))));
    assert.deepEqual(await cellsIn("a.npy"), [["1", "-2", "3"]]);
    assert.match(await viewer.textContent(), /int16 \[1, 3\]/);
    assert.match(await page.locator(".cm-content").textContent(), /^import/);
  });

  await t.test("lists the arrays of an archive, with their names as text", async () => {
    const arrays = { first: np.array([1.5]), [MARKUP]: np.array([7, 8], "uint8") };
    for (const archive of [
      file("b.npz", np.savezCompressed(arrays)),
      file("b.safetensors", np.saveSafetensors(arrays)),
    ]) {
      await choose(archive);
      await shows(page, "#inspect-status", `${archive.name}: 2 arrays`);
      await page.locator("#inspect-array").selectOption({ label: MARKUP });
      assert.deepEqual(await cellsIn(MARKUP), [["7", "8"]]);
    }
    assert.equal(await page.locator("#injected").count(), 0);
  });

  await t.test("reads a CSV file as a spreadsheet saves it", async () => {
    await choose(file("c.csv", `\ufeffTrial 7\r\n"rain; mm";${MARKUP}\r\n1;2.5\r\n3;4\r\n`));
    assert.deepEqual(await cellsIn("c.csv"), [
      ["1", "2.5"],
      ["3", "4"],
    ]);
    assert.deepEqual(await viewer.locator("thead th").allTextContents(), ["rain; mm", MARKUP]);

    await choose(file("titled.csv", "Trial seven\n1.5,2\n3,4\n"));
    await cellsIn("titled.csv");
    assert.deepEqual(await viewer.locator("thead th").allTextContents(), ["0", "1"]);
  });

  await t.test("says what is wrong with a file, and takes the option that mends it", async () => {
    await choose(file("cut.npy", np.save(np.ones(100)).subarray(0, 200)));
    await shows(page, ".notice", `"cut.npy" could not be read.`);
    assert.equal(await viewer.count(), 0);

    await choose(file("d.csv", "a,town,b\n1,Oslo,2\n3,Rome,4\n"));
    await shows(page, ".notice", /"d\.csv" could not be read.*usecols/);
    await page.getByLabel("usecols").fill("2, 0");
    await page.keyboard.press("Enter");
    assert.deepEqual(await cellsIn("d.csv"), [
      ["2", "1"],
      ["4", "3"],
    ]);
    assert.deepEqual(await viewer.locator("thead th").allTextContents(), ["b", "a"]);
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("has a sample", async () => {
    await page.getByText("Try a sample").click();
    await viewer.getByRole("img", { name: "waves, as a heat map" }).waitFor();
  });
});
