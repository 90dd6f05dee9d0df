// Runs each JavaScript sample in the README and the manual, and checks the values that its comments give.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";

const root = new URL("../../../", import.meta.url);
const pages = ["README.md", ...readdirSync(new URL("docs/", root)).map((name) => `docs/${name}`)];
const AsyncFunction = (async () => {}).constructor;
const squeezed = (value) => String(value).replace(/\s+/g, " ");

for (const page of pages.filter((name) => name.endsWith(".md"))) {
  const samples = [...readFileSync(new URL(page, root), "utf8").matchAll(/```js\n(.*?)```/gs)];
  for (const [number, [, sample]] of samples.entries()) {
    test(`sample ${number + 1} of ${page}`, async () => {
      const code = sample
        .replace(/^import .*$/gm, "")
        .replace(/^(.*); \/\/ => (.*)$/gm, (_, value, text) => `expect(${value}, ${JSON.stringify(text)});`);
      assert.match(code, /expect\(/);
      const expect = (value, text) => assert.equal(squeezed(value), squeezed(text));
      await new AsyncFunction("np", "torch", "expect", code)(np, torch, expect);
    });
  }
}
