// Safari rejects a whole module for one relaxed instruction, so the embedded module must have none.
import assert from "node:assert/strict";
import { test } from "node:test";
import binaryen from "binaryen";
import { RELAXED_MODULE } from "../support/relaxed-simd.js";

function hasRelaxedInstruction(bytes) {
  const module = binaryen.readBinary(bytes);
  return /\.relaxed_/.test(module.emitText());
}

test("the embedded module has no relaxed instruction", async () => {
  const compiled = [];
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      compiled.push(new Uint8Array(bytes));
      return new Module(bytes);
    },
  });
  (await import("numlane")).zeros([2]).add(1);

  const [largest] = compiled.sort((a, b) => b.length - a.length);
  assert.equal(hasRelaxedInstruction(largest), false);
  assert.equal(hasRelaxedInstruction(RELAXED_MODULE), true);
});
