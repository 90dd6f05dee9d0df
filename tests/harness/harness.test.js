// A runner that cannot fail would make every browser test worthless.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

test("the browser runner reports the failures, and only those", () => {
  const { status, stdout } = spawnSync(process.execPath, ["run.js", "fixtures/mixed.js", "fixtures/unloadable.js"], {
    cwd: fileURLToPath(new URL(".", import.meta.url)),
    encoding: "utf8",
  });
  assert.equal(status, 1);
  assert.match(stdout, /^3 passed, 7 failed$/m);
  assert.doesNotMatch(stdout, /✖ passes/);
  assert.match(stdout, /broken at the top level/);
});
