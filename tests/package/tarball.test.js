import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { publint } from "publint";
import { runNpm } from "../../scripts/toolchain/index.js";
import { EXPECTED, GRADIENT, installPacked, resultInNode, SCIENCE } from "./app.js";

const { app, tarball, paths } = installPacked();

test("the tarball holds the built package, and needs nothing built or fetched on install", () => {
  assert.deepEqual(paths.filter((path) => !path.startsWith("dist/")).sort(), [
    "CHANGELOG.md",
    "LICENSE",
    "README.md",
    "package.json",
  ]);
  const { dependencies, scripts } = JSON.parse(readFileSync(join(app, "node_modules/numlane/package.json"), "utf8"));
  assert.equal(dependencies, undefined);
  assert.equal(scripts.preinstall ?? scripts.install ?? scripts.postinstall, undefined);
});

test("publint has no error or warning", async () => {
  const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
  assert.deepEqual((await publint({ pack, level: "warning" })).messages, []);
});

test("it runs in Node", () => {
  assert.deepEqual(resultInNode(app, "embedded.js"), EXPECTED);
  assert.deepEqual(resultInNode(app, "fetched.js"), EXPECTED);
  assert.deepEqual(resultInNode(app, "tensors.js"), GRADIENT);
  assert.deepEqual(resultInNode(app, "science.js"), SCIENCE);
  assert.deepEqual(resultInNode(app, "threads.js"), { threads: 2, sum: 3_000_000 });
});

const STRICT = ["--strict", "--exactOptionalPropertyTypes", "--noUncheckedIndexedAccess", "--target", "es2022"];
const TYPED = ["typed.ts", "networks.ts", "ports.ts"];

for (const module of ["nodenext", "preserve"]) {
  test(`strict TypeScript with module ${module} accepts the declarations, and refuses wrong dtypes and options`, () => {
    const args = ["--ignoreConfig", "--noEmit", ...STRICT, "--module", module, ...TYPED.map((name) => join(app, name))];
    assert.doesNotThrow(() => runNpm(["exec", "--no", "--", "tsc", ...args]));
  });
}
