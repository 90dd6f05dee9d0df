// Formulas on GPU arrays.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertClose, ramp } from "../js/support/arrays.js";
import { requireGpu } from "./support/devices.js";

await requireGpu();

for (const text of [
  "np.exp(-x ** 2 / np.sqrt(2)) * (x > 0).any() + max(x.mean(), 1) * float(x[1])",
  "x[1:-1] += 0.25 * (x[2:] - 2 * x[1:-1] + x[:-2]); x[[0, 2]] *= -1; x",
  "i * 2 + [1, 2, 3, 4, 5] + i * 2.0 + (i > 1) * 3 + np.where(x > 1, 1, -1)",
]) {
  test(`${text} gives on the GPU what it does in wasm`, async () => {
    const [x, i] = [ramp(5).square(), ramp(5, "int32")];
    const result = np.evaluate(text, { x: x.gpu(), i: i.gpu() });
    assert.equal(result.device, "gpu");
    assertClose(await result.cpu(), np.evaluate(text, { x, i }), 1e-5);
  });
}
