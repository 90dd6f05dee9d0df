// A runner that cannot fail would make every browser test worthless.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ENGINES } from "../../scripts/browser/engines.js";

const FIXTURES = ["mixed", "unloadable", "uncaught"].map((name) => `fixtures/${name}.js`);

for (const engine of Object.keys(ENGINES)) {
  test(`the runner reports the failures, and only those, in ${engine}`, () => {
    const { status, stdout } = spawnSync(process.execPath, ["run.js", "--engine", engine, ...FIXTURES], {
      cwd: fileURLToPath(new URL(".", import.meta.url)),
      encoding: "utf8",
    });
    assert.equal(status, 1);
    assert.match(stdout, /^4 passed, 9 failed$/m);
    assert.doesNotMatch(stdout, /✖ passes/);
    assert.match(stdout, /broken at the top level.*nobody catches this.*nobody waits for this/s);
  });
}
