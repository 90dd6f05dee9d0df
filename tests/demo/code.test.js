import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import {
  alerts,
  cellsOf,
  drawn,
  factsOf,
  inSight,
  MARKUP,
  mounted,
  pixelsOf,
  shows,
  startPlayground,
} from "./playground.js";

const open = await startPlayground();

async function finished(page) {
  await page.locator("#code-status:not([data-state=running])").waitFor();
  await drawn(page);
}

async function start(page, code) {
  await page.getByRole("textbox", { name: "Code", exact: true }).press("ControlOrMeta+a");
  await page.keyboard.insertText(code);
  await page.keyboard.press("ControlOrMeta+Enter");
}

async function run(page, code) {
  await start(page, code);
  await finished(page);
}

const printed = async (page) => (await page.locator(".printed").allTextContents()).join("\n");

/** Whether a plot's first line crosses a box, which is given in fractions of the canvas. */
const hasInk = (viewer, box) =>
  viewer.locator("canvas").evaluate((canvas, fractions) => {
    const pixels = fractions.map((fraction, i) => fraction * (i % 2 ? canvas.height : canvas.width));
    const { data } = canvas.getContext("2d").getImageData(...pixels);
    return data.some((red, i) => i % 4 === 0 && data[i + 3] > 200 && data[i + 2] > red + 80);
  }, box);

/** What the examples that print a known answer must say. */
const ANSWERS = {
  "Indexing and views": /Multiples of 5: \[ 0 {2}5 10 15 20\].*int32 float32/s,
  "Fourier transforms": /Tones found, in Hz: \[ 5\. 12\.\]/,
  "NumPy formulas": /Heat in the rod: 40\.0/,
  "Filters and peaks": /Beats a minute: 72/,
  "Counting blobs": /Blobs found: 12/,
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

    const busy = await a.getByLabel("heatmap").evaluate((radio) => {
      radio.click();
      return radio.closest(".viewer").ariaBusy;
    });
    assert.equal(busy, "true");
    await drawn(page);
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
    assert.ok(await hasInk(viewer("spike"), [0, 0, 1, 0.25]));
    assert.match(await viewer("spike").textContent(), /lowest and highest of every 500 rows/);
  });

  await t.test("keeps the decimals of a large number", async () => {
    await run(page, `show([np.complex(1234567.89, -1234567.89)], "z"); show(np.full([13, 13], 1234567.89), "a");`);
    assert.deepEqual(await cellsOf(viewer("z")), [["1234567.89 - 1234567.89j"]]);
    const { min, max } = await factsOf(viewer("a").locator("dl"));
    assert.deepEqual([min, max], ["1234567.89", "1234567.89"]);
    await viewer("a").getByRole("img", { name: "heat map" }).hover();
    assert.match(await viewer("a").locator(".readout").textContent(), /= 1234567\.89$/);
  });

  await t.test("cuts long text", async () => {
    await run(page, `const x = "x".repeat(1e5); show([1], { title: x, labels: [x] }); console.log(x); throw x;`);
    assert.ok((await page.locator("#code").textContent()).length < 50_000);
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

  await t.test("stops the code when its screen is left", async () => {
    await start(page, `globalThis.isMine = true; console.log("started"); await new Promise(() => {});`);
    await shows(page, ".printed", "started");
    const workers = page.workers();
    const marks = await Promise.all(workers.map((worker) => worker.evaluate("globalThis.isMine").catch(() => {})));
    const closed = workers[marks.indexOf(true)].waitForEvent("close");
    await Promise.all([closed, page.getByRole("link", { name: "GPU", exact: true }).click()]);
    await page.getByRole("link", { name: "Code", exact: true }).click();
    await shows(page, "#code-status", "Stopped, because the section was left");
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

  await t.test("blames a syntax error on its own line", async () => {
    const filler = "show(1);\n".repeat(3);
    const cases = [
      [`{\n  for (;;) {\n    show(1);\n}\n${filler}`, /This \{ is never closed Line 2$/],
      [`${filler}np.evaluate("1 +");`, /expected a value.*Line 4$/s],
      [`${filler}import { nothing } from "numlane";`, /export named 'nothing' Line 4$/],
    ];
    for (const [code, expected] of cases) {
      await run(page, code);
      assert.match((await alerts(page)).join(), expected);
    }
  });

  await t.test("plots points in their order, and loses none", async () => {
    await run(
      page,
      `const t = np.linspace(0, 2 * np.pi, 9000);
      plot(t.cos(), t.sin(), "circle");
      plot([0, 0, NaN, 9, NaN, 0, 0], "alone");
      plot([-2, -1], { z: [np.complex(3, 4), np.complex(0, 1)], real: [-7, -8] }, "complex");
      plot([1700000001, 1700000002], np.array([1, 2], "float32"), "dates");
      plot([[5, 6], [7, 8], [9, 10]], "matrix");
      plot({ title: [3, 4] }, { title: "named" });`,
    );
    assert.deepEqual(await alerts(page), []);
    assert.ok(await hasInk(viewer("circle"), [0.3, 0, 0.4, 0.25]));
    assert.ok(!(await hasInk(viewer("circle"), [0.3, 0.3, 0.4, 0.25])));
    assert.ok(await hasInk(viewer("alone"), [0, 0, 1, 0.25]));
    const tables = {
      complex: "-2,5,-7,-1,1,-8",
      dates: "1700000001,1,1700000002,2",
      named: "0,3,1,4",
      matrix: "0,5,6,1,7,8,2,9,10",
    };
    for (const [title, cells] of Object.entries(tables)) {
      await viewer(title).getByLabel("table").check();
      await drawn(page);
      assert.equal((await cellsOf(viewer(title))).join(), cells);
    }
  });

  await t.test("completes by type, and explains a name", async () => {
    await page.getByRole("textbox", { name: "Code", exact: true }).press("ControlOrMeta+a");
    await page.keyboard.insertText("const rng = np.random.defaultRng(1);\nrng.nor");
    await page.keyboard.type("m");
    await shows(page, ".cm-completionInfo", /^normal\(loc\?, scale\?, size\?\)Normal numbers/);
    assert.equal(await page.getByRole("option", { name: "euclideanNorm" }).count(), 0);
    await page.keyboard.press("Escape");
    await page.locator(".cm-line").getByText("defaultRng").hover();
    await shows(page, ".cm-tooltip-hover", /^defaultRng\(seed\?\): GeneratorA generator/);
  });

  const editor = page.getByRole("textbox", { name: "Code", exact: true });
  const menu = page.getByLabel("Example");
  const press = (name) => page.getByRole("button", { name, exact: true }).click();
  const status = () => page.locator("#code-status").textContent();
  async function reload() {
    await page.reload();
    await mounted(page, "code");
  }

  await t.test("comes back to an edit without running it, and keeps what each Revert takes away", async () => {
    await menu.selectOption("Gradients");
    await start(page, "for (;;);");
    await reload();
    assert.deepEqual([await editor.textContent(), await status()], ["for (;;);", "Press Run"]);

    await press("Revert");
    await shows(page, ".printed", "Arrived at");
    await shows(page, ".news", "Your edits are kept as “Gradients, edited 1”");
    await editor.fill("// again");
    await press("Revert");
    for (const [name, text] of Object.entries({
      "Gradients, edited 1": "for (;;);",
      "Gradients, edited 2": "// again",
    })) {
      await menu.selectOption(name);
      assert.deepEqual([await editor.textContent(), await status()], [text, "Press Run"]);
    }
  });

  await t.test("opens stored drafts, even of an example that is gone", async () => {
    await page.evaluate(() => {
      localStorage.setItem("numlane playground: Random walks", "// é: kept");
      localStorage.setItem("numlane playground: Retired", "// also kept");
    });
    await reload();
    for (const [name, text] of Object.entries({ "Random walks": "// é: kept", Retired: "// also kept" })) {
      await menu.selectOption(name);
      assert.equal(await editor.textContent(), text);
    }
  });

  await t.test("keeps the work of two tabs on one page", async () => {
    await press("New");
    await editor.fill("// first");
    const other = await page.context().newPage();
    await other.goto(page.url());
    await shows(other, ".cm-content", "// first");
    await other.getByRole("textbox", { name: "Code", exact: true }).fill("// second");
    await shows(page, ".news", "This tab's code is now “Page 1, copy 1”");
    await other.close();
    assert.equal(await editor.textContent(), "// first");
    await menu.selectOption("Page 1");
    assert.equal(await editor.textContent(), "// second");
  });

  await t.test("opens a link as a page of its own, and waits for Run", async () => {
    const code = 'console.log("π from afar");';
    await editor.fill(code);
    await press("Share");
    const link = await page.getByLabel("Link to this code").inputValue();
    await editor.fill("// mine");

    await page.goto(link);
    await shows(page, ".news", "came from a link");
    await reload();
    assert.deepEqual([await editor.textContent(), await status(), await printed(page)], [code, "Press Run", ""]);
    await press("Run");
    await shows(page, ".printed", "π from afar");
    page.once("dialog", (dialog) => dialog.accept());
    await press("Delete");
    assert.equal(await page.locator("option", { hasText: "From a link" }).count(), 0);
    await menu.selectOption("Page 1");
    assert.equal(await editor.textContent(), "// mine");

    await page.goto(link.slice(0, -6));
    await shows(page, ".notice", "damaged or cut short");
    assert.equal(await editor.textContent(), "// mine");
  });

  await t.test("on a phone, has an error in sight with its line, and results after Run", async () => {
    await page.setViewportSize({ width: 390, height: 660 });
    await run(page, `show(np.eye(30));\nnp.nothing();${"\n".repeat(60)}`);
    await inSight(page.getByRole("alert"));
    await inSight(page.locator(".faulty"));
    await inSight(page.locator(".viewer h3"));
  });

  await t.test("says when storage is full", async () => {
    await page.evaluate(() => {
      for (let size = 2 ** 23, i = 0; size >= 1; ) {
        try {
          localStorage.setItem(`filler ${i++}`, "x".repeat(size));
        } catch {
          size /= 2;
        }
      }
    });
    await editor.fill("// more\n".repeat(40));
    assert.match((await alerts(page)).join(), /storage is full or blocked/);

    // This edit fits, but the other page is still unsaved.
    await menu.selectOption("Retired");
    await editor.fill("//");
    assert.match((await alerts(page)).join(), /storage is full or blocked/);

    // There is no room for the edits that Revert takes away.
    await reload();
    await menu.selectOption("Random walks");
    await press("Revert");
    assert.match((await alerts(page)).join(), /storage is full or blocked/);
  });
});
