import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { alerts, cellsOf, drawn, factsOf, MARKUP, pixelsOf, shows, startPlayground } from "./playground.js";

const open = await startPlayground();

async function finished(page) {
  await page.locator("#code-status:not([data-state=running])").waitFor();
  await drawn(page);
}

async function start(page, code) {
  await page.getByRole("textbox", { name: "Code" }).press("ControlOrMeta+a");
  await page.keyboard.insertText(code);
  await page.keyboard.press("ControlOrMeta+Enter");
}

async function run(page, code) {
  await start(page, code);
  await finished(page);
}

const printed = async (page) => (await page.locator(".printed").allTextContents()).join("\n");

/** What the examples that print a known answer must say. */
const ANSWERS = {
  "Indexing and views": /Multiples of 5: \[ 0 {2}5 10 15 20\].*int32 float32/s,
  "Fourier transforms": /Tones found, in Hz: \[ 5\. 12\.\]/,
  Gradients: /Arrived at \[1\. 1\.\]/,
  "CSV and .npz": /2\.50\n60\.25\n107\.50/,
};

test("the editor", async (t) => {
  const page = await open(t, "code");
  const viewer = (title) => page.locator(".viewer", { has: page.getByRole("heading", { name: title, exact: true }) });

  await t.test("runs every example", async () => {
    const names = await page.locator("#example option").allTextContents();
    assert.equal(names.length, readdirSync(new URL("../../www/code/examples", import.meta.url)).length);
    for (const name of Object.keys(ANSWERS)) assert.ok(names.includes(name), name);
    for (const name of names) {
      await page.getByLabel("Example").selectOption(name);
      await finished(page);
      assert.deepEqual(await alerts(page), [], name);
      assert.match(await page.locator("#code-status").textContent(), /^Ran in/, name);
      assert.ok((await page.locator(".viewer :is(canvas, table)").count()) > 0, name);
      if (name in ANSWERS) assert.match(await printed(page), ANSWERS[name]);
    }
  });

  await t.test("shows an array as it was, in each view", async () => {
    await run(page, `const a = np.array([[0, 1], [NaN, 4]]); show(a, "a"); a.fill(9);`);
    const a = viewer("a");
    assert.deepEqual((await cellsOf(a)).flat(), ["0", "1", "NaN", "4"]);
    const facts = { min: "0", max: "4", mean: "1.667", std: "1.7", "not finite": "1", size: "32 B" };
    assert.deepEqual(await factsOf(a.locator("dl")), facts);

    await a.getByLabel("heatmap").check();
    const map = a.getByRole("img", { name: "heat map" });
    // Viridis at its start and a quarter of the way along, nothing for NaN, and its end.
    assert.deepEqual(await pixelsOf(map), [68, 1, 84, 255, 59, 82, 139, 255, 0, 0, 0, 0, 253, 231, 37, 255]);
    await map.hover({ position: { x: 300, y: 300 } });
    assert.equal(await a.locator(".readout").textContent(), "[1, 1] = 4");

    for (const [view, name] of Object.entries({ image: "an image", lines: "a line plot", histogram: "a histogram" })) {
      await a.getByRole("radio", { name: view }).check();
      await a.getByRole("img", { name }).waitFor();
    }
    assert.deepEqual(await alerts(page), []);
  });

  await t.test("shows every kind of array", async () => {
    await run(
      page,
      `show(np.array(2n ** 62n + 1n), "scalar");
      show([np.complex(1, -2)], "complex");
      show([true, false], "bool");
      show(np.zeros([0, 3, 2]), "empty");
      show([NaN, Infinity], { title: "nothing finite", view: "lines" });
      show(np.ones(30), { title: "flat", view: "histogram" });
      show(np.array([[[1, 0.2, 0]]]), { title: "pixel", view: "image" });
      show(np.arange(2 * 60 * 2).reshape(2, 60, 2), "stack");
      plot([1e17, 1e17 + 16], [1, 2], "narrow");
      show(np.zeros(1e6).at(500777).set(5), "spike");`,
    );
    assert.deepEqual(await alerts(page), []);
    assert.deepEqual(await cellsOf(viewer("scalar")), [["4611686018427387905"]]);
    assert.deepEqual(await cellsOf(viewer("complex")), [["1 - 2j"]]);
    assert.deepEqual(await cellsOf(viewer("bool")), [["true", "false"]]);
    assert.deepEqual(await cellsOf(viewer("nothing finite")), [["NaN", "Infinity"]]);
    assert.match(await viewer("empty").textContent(), /The array is empty/);
    assert.deepEqual(await pixelsOf(viewer("pixel").locator("canvas")), [255, 51, 0, 255]);

    await viewer("stack").getByLabel("Axis 0").fill("1");
    await viewer("stack").getByLabel("Rows").fill("50");
    await shows(page, "td", "239");
    assert.deepEqual((await cellsOf(viewer("stack")))[0], ["220", "221"]);

    // One value in a million survives thinning, so the plot has ink in its top quarter.
    const inkAtTop = await viewer("spike")
      .locator("canvas")
      .evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height / 4);
        return data.some((red, i) => i % 4 === 0 && data[i + 3] > 200 && data[i + 2] > red + 80);
      });
    assert.ok(inkAtTop);
    assert.match(await viewer("spike").textContent(), /lowest and highest of every 500 rows/);
  });

  await t.test("shows errors in place, with their line", async () => {
    await run(page, `console.log("before");\n\nnp.ones([3, 4]).add(np.ones(5));`);
    assert.equal(await printed(page), "before");
    assert.match((await alerts(page)).join(), /^RangeError: add: shapes \[3, 4\] and \[5\].*Line 3$/);
    assert.match(await page.locator(".faulty").textContent(), /^np\.ones/);

    await run(page, "let a = 1;\nlet b = ;\n");
    assert.match((await alerts(page)).join(), /^SyntaxError.*Line 2$/);

    await run(page, `setTimeout(() => plot([1, 2], [1, 2, 3]));`);
    await shows(page, ".notice", /plot: .* shapes are \[2\], \[3\]/);
  });

  await t.test("keeps text as text", async () => {
    const text = JSON.stringify(MARKUP);
    await run(
      page,
      `console.log(${text}, 'from "numlane"'); plot([1, 2], { [${text}]: [1, 2] }, ${text}); throw ${text};`,
    );
    assert.equal(await printed(page), `${MARKUP} from "numlane"`);
    assert.deepEqual(await alerts(page), [MARKUP]);
    assert.equal(await viewer(MARKUP).locator(".u-label").last().textContent(), MARKUP);
    assert.equal(await page.locator("#injected").count(), 0);
  });

  await t.test("stops an endless loop, and keeps what it showed", async () => {
    await start(page, `show(np.eye(2), "kept"); for (let i = 0; ; i++) console.log(i);`);
    await shows(page, ".printed", "after 500 lines is left out");
    await page.getByRole("button", { name: "Stop" }).click();
    assert.equal(await page.locator("#code-status").textContent(), "Stopped");
    await viewer("kept").getByLabel("heatmap").check();
    await viewer("kept").getByRole("img", { name: "heat map" }).waitFor();

    await run(page, "console.log(await np.enableThreads(2), np.ones(1e6).sum(), { list: [1n, 'a'] })");
    assert.equal(await printed(page), `2 1000000.0 { list: [1, "a"] }`);
  });

  await t.test("completes names, and keeps an edit until it is reverted", async () => {
    const editor = page.getByRole("textbox", { name: "Code" });
    await page.getByLabel("Example").selectOption("Broadcasting");
    await editor.fill("");
    await editor.pressSequentially("np.linalg.chol");
    await page.getByRole("option", { name: "cholesky" }).waitFor();

    await page.reload();
    await finished(page);
    assert.equal(await editor.textContent(), "np.linalg.chol");
    await page.getByRole("button", { name: "Revert" }).click();
    await viewer("Three stones in a pond").waitFor();
  });
});
