import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { alerts, inSight, MARKUP, shows, startPlayground } from "./playground.js";

const open = await startPlayground();

test("the manual", async (t) => {
  const page = await open(t, "manual");
  const search = page.getByLabel("Search the manual");
  const visit = (address) => page.evaluate((hash) => location.assign(hash), address);

  await t.test("lists the pages of the README's table", async () => {
    await shows(page, "#manual-page h2", "numlane");
    const readme = readFileSync(new URL("../../README.md", import.meta.url), "utf8");
    const titles = Array.from(readme.matchAll(/^\| \[(.*?)\]\(.*\.md\)/gm), ([, title]) => title.replaceAll("`", ""));
    assert.ok(titles.length > 10);
    assert.deepEqual(await page.locator("#manual-contents a").allTextContents(), ["Overview", ...titles]);
  });

  await t.test("has a target for every link and image", async () => {
    const { count, broken } = await page.evaluate(async () => {
      const pages = new Map();
      const broken = [];
      const addresses = new Set(["#/manual/readme"]);
      for (const address of addresses) {
        const [, , name, anchor] = address.split("/");
        if (!pages.has(name)) {
          const { html } = await (await fetch(`manual/${name}.json`)).json();
          const parsed = new DOMParser().parseFromString(html, "text/html");
          pages.set(name, parsed);
          for (const link of parsed.querySelectorAll("a:not([href^=http])")) addresses.add(link.getAttribute("href"));
          for (const image of parsed.images) if (!(await fetch(image.getAttribute("src"))).ok) broken.push(image.alt);
        }
        if (anchor && !pages.get(name).querySelector(`[data-anchor="${anchor}"]`)) broken.push(address);
      }
      return { count: addresses.size, broken };
    });
    assert.ok(count > 50);
    assert.deepEqual(broken, []);
  });

  await t.test("opens at an anchor", async () => {
    await visit("#/manual/api/nplinalg");
    await inSight(page.getByRole("heading", { name: "np.linalg" }));
    await page.reload();
    await inSight(page.getByRole("heading", { name: "np.linalg" }));
  });

  await t.test("finds a name, in Python's spelling too, and a passage", async () => {
    const firsts = {
      expand_dims: "np.expandDims",
      "rng.normal": "Generator.normal",
      "torch.nn.Linear": "torch.nn.Linear",
    };
    for (const [query, name] of Object.entries(firsts)) {
      await search.fill(query);
      await shows(page, "#manual-matches li:first-child h4", `${name} `);
    }
    await search.fill(MARKUP);
    await shows(page, "#manual-matches", `Nothing matches “${MARKUP}”`);

    await search.fill("whole numbers");
    await page.locator("#manual-matches a").first().click();
    await inSight(page.locator("#manual-page :focus", { hasText: /whole numbers/i }));
    await page.goBack();
    await page.locator("#manual-matches a").first().waitFor();
    assert.equal(await search.inputValue(), "whole numbers");
  });

  await t.test("fits a phone, with its controls in sight", async () => {
    await page.setViewportSize({ width: 320, height: 640 });
    await page.getByLabel("Page of the manual").selectOption("performance");
    await shows(page, "#manual-page h2", "Performance");
    await page.locator("#manual-page table").last().scrollIntoViewIfNeeded();
    await inSight(search);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  });

  await t.test("says when there is no such page", async () => {
    await visit("#/manual/nowhere");
    await shows(page, ".notice", "“nowhere” could not be loaded");
    await visit("#/manual/dtypes");
    await shows(page, "#manual-page h2", "Dtypes");
    assert.deepEqual(await alerts(page), []);
  });
});
