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

async function photoFile(page, pixels = PHOTO) {
  const bytes = await page.evaluate(async (pixels) => {
    const canvas = new OffscreenCanvas(3, 2);
    canvas.getContext("2d").putImageData(new ImageData(Uint8ClampedArray.from(pixels), 3, 2), 0, 0);
    return [...new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer())];
  }, pixels);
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
    // With no time for the picture to follow the choice.
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByLabel("Grayscale").evaluate((choice) => {
        choice.click();
        document.getElementById("photo-save").click();
      }),
    ]);
    await caption("Grayscale");
    const grays = [76, 150, 29, 255, 0, 124].flatMap((gray) => [gray, gray, gray, 255]);
    assert.deepEqual(await pixelsOf(filtered), grays);

    await page.getByLabel("Strength").fill("0");
    await caption("at 0%");
    assert.deepEqual(await pixelsOf(filtered), PHOTO);

    await drop(page, "body", file("saved.png", readFileSync(await download.path()), "image/png"));
    await page.waitForFunction(
      () => document.querySelector("#photo-before").getContext("2d").getImageData(0, 0, 1, 1).data[0] !== 255,
    );
    assert.deepEqual(await pixelsOf(filtered), grays);
  });

  await t.test("leaves transparent pixels out", async () => {
    const CLEAR = [0, 0, 0, 0];
    const cutOut = (left, right) => [left, right, CLEAR, left, right, CLEAR].flat();
    const gray = (level) => [level, level, level, 255];
    async function filter(name, pixels) {
      await choose(await photoFile(page, pixels));
      await page.waitForFunction(
        (wanted) =>
          String(document.querySelector("#photo-before").getContext("2d").getImageData(0, 0, 3, 2).data) === wanted,
        String(pixels),
      );
      await page.getByLabel(name).check();
      await caption(`${name} at 100%`);
      return pixelsOf(filtered);
    }
    await page.getByLabel("Strength").fill("100");
    const flat = cutOut(gray(160), gray(160));
    for (const name of ["Blur", "Sharpen", "Comic"]) assert.deepEqual(await filter(name, flat), flat, name);
    assert.deepEqual(await filter("Edges", flat), cutOut(gray(0), gray(0)));
    // Half of what can be seen is dark, so its rank is half of 255.
    const [dark] = await filter("Equalize", cutOut(gray(40), gray(90)));
    assert.ok(Math.abs(dark - 127.5) < 1, `${dark}`);
  });
});

test("the file inspector", async (t) => {
  const page = await open(t, "code");
  const viewer = page.locator("#inspect .viewer").first();
  const names = () => viewer.locator("thead th").allTextContents();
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
    const arrays = { first: np.array([1234567.89]), [MARKUP]: np.array([7, 8], "uint8") };
    for (const archive of [
      file("b.npz", np.savezCompressed(arrays)),
      file("b.safetensors", np.saveSafetensors(arrays)),
    ]) {
      await choose(archive);
      await shows(page, "#inspect-status", `${archive.name}: 2 arrays`);
      await page.locator("#inspect-array").selectOption({ label: "first" });
      assert.deepEqual(await cellsIn("first"), [["1234567.89"]]);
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
    assert.deepEqual(await names(), ["rain; mm", MARKUP]);

    await choose(file("titled.csv", "Trial seven,\n,\n1.5,2\n3,4\n"));
    await cellsIn("titled.csv");
    assert.deepEqual(await names(), ["0", "1"]);
  });

  await t.test("says what is wrong with a file, and takes the option that mends it", async () => {
    await choose(file("cut.npy", np.save(np.ones(100)).subarray(0, 200)));
    await shows(page, ".notice", `"cut.npy" could not be read.`);
    assert.equal(await viewer.count(), 0);

    await choose(file("remark.csv", "a,b\n1,2\n# a remark\n3,4\n"));
    await shows(page, ".notice", "if the line is a comment, set comments to #.");

    await choose(
      file("d.csv", Buffer.from("town,n\nMalmö,2\nRome,4\nSource: a census, by post, on paper\n", "latin1")),
    );
    await shows(page, ".notice", /"d\.csv" could not be read\. Line 4 .* set maxRows to 2\.$/);
    await page.getByLabel("maxRows").fill("2");
    await page.keyboard.press("Enter");
    await shows(page, ".notice", "choose its encoding, such as windows-1252");
    await page.getByLabel("encoding").selectOption("windows-1252");
    assert.deepEqual(await cellsIn("d.csv"), [
      ["Malmö", "2"],
      ["Rome", "4"],
    ]);
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("opens text columns, with statistics, in the file's order and without its empty rows", async () => {
    await choose(file("e.CSV", "town,2024,2023\nOslo,1234567.89,1\n,,\nRome,,2\nOslo,0.11,6\n"));
    assert.deepEqual(await cellsIn("e.CSV"), [
      ["Oslo", "1234567.89", "1"],
      ["Rome", "", "2"],
      ["Oslo", "0.11", "6"],
    ]);
    assert.deepEqual(await names(), ["town", "2024", "2023"]);
    assert.deepEqual(await cellsOf(page.locator("#inspect .viewer").last()), [
      ["text", "3", "0", "2", "", "", "", ""],
      ["number", "2", "1", "", "0.11", "1234567.89", "617284", "617283.89"],
      ["number", "3", "0", "", "1", "6", "3", "2.16025"],
    ]);
    await page.locator("#inspect-array").selectOption("Column 2023");
    assert.deepEqual(await cellsIn("Column 2023"), [["1", "2", "6"]]);
  });

  await t.test("says where a file can be read in two ways", async () => {
    await choose(file("f.csv", "1,2\n3,4\n"));
    assert.equal((await cellsIn("f.csv")).length, 2);
    await shows(page, "#inspect-status", "If it names the columns, set header to yes.");

    await choose(file("g.csv", "item;cost\npen;1,234\nTotal;1,234\n"));
    await shows(page, "#inspect-status", "The last row looks like a total");
    await shows(page, "#inspect-status", `"1,234" can be read in two ways. Set decimal or thousands.`);
    await page.getByLabel("thousands").selectOption("comma");
    await shows(page, "#inspect td", "1234");
  });

  await t.test("cuts long cells and names", async () => {
    const long = "x".repeat(1e5);
    for (const chosen of [
      file("line.txt", long),
      file("long.csv", `${long}a,${long}b,${long}c\n${long},1,2\n`),
      file("long.safetensors", np.saveSafetensors({ [long]: np.ones(2) })),
    ]) {
      await choose(chosen);
      await shows(page, "#inspect-status", `${chosen.name}:`);
      await drawn(page);
      assert.ok((await page.locator("#inspect").textContent()).length < 10_000, chosen.name);
    }
  });

  await t.test("has a sample", async () => {
    await page.getByText("Try a sample").click();
    await viewer.getByRole("img", { name: "waves, as a heat map" }).waitFor();
  });
});
