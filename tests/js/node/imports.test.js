// The engine's files depend one way, types included, and so do the families of functions.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const urlOf = (path) => new URL(`../../../js/${path}`, import.meta.url);
const matchesIn = (path, pattern) => [...readFileSync(urlOf(path), "utf8").matchAll(pattern)].map(([, name]) => name);

function checkNoCycle(names, importsOf) {
  const cleared = new Set();
  function visit(name, path) {
    assert.ok(!path.includes(name), [...path, name].join(" imports "));
    if (cleared.has(name)) return;
    for (const other of importsOf(name)) visit(other, [...path, name]);
    cleared.add(name);
  }
  for (const name of names) visit(name, []);
  assert.ok(cleared.size > 5);
}

for (const folder of ["core", "runtime"]) {
  test(`js/${folder} has no import cycle`, () => {
    checkNoCycle(readdirSync(urlOf(folder)), (file) =>
      matchesIn(`${folder}/${file}`, /from "\.\/([\w-]+)\.js"/g).map((stem) => `${stem}.ts`),
    );
  });
}

test("the folders of js/ops have no import cycle", () => {
  checkNoCycle(readdirSync(urlOf("ops")), (family) =>
    readdirSync(urlOf(`ops/${family}`)).flatMap((file) => matchesIn(`ops/${family}/${file}`, /from "\.\.\/(\w+)\//g)),
  );
});
