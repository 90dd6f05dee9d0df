import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { RELAXED_MODULE } from "./support/relaxed-simd.js";

test("relaxed SIMD is in use exactly where the engine has it", () => {
  assert.equal(np.runtime().simd, WebAssembly.validate(RELAXED_MODULE) ? "relaxed" : "simd128");
});
