import assert from "node:assert/strict";
import { test } from "node:test";
import { tsImport } from "tsx/esm/api";

const { agree } = await tsImport("../../www/benchmark/agreement.ts", import.meta.url);

test("the benchmark's check lets rounding pass, and nothing else", () => {
  const expected = Float64Array.of(1, 0, -300);
  assert.equal(agree([1 + 1e-13, 1e-13, -300], expected), true);
  for (const found of [
    [1, 1e-6, -300],
    [1, Number.NaN, -300],
    [1, 0],
    [1, 0, -300, 0],
  ]) {
    assert.equal(agree(found, expected), false, String(found));
  }
});
