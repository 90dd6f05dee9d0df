// A code that stands for nothing, passed from JavaScript to Rust, is an error and never some other valid call.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create } from "../../../js/generated/core.js";

const moduleOf = (name, change = () => {}) => {
  const bytes = readFileSync(new URL(`../../../js/generated/${name}.wasm`, import.meta.url));
  change(bytes);
  return new WebAssembly.Module(bytes);
};

/** Side modules are built for an ordinary memory. These flags, after the import's name and kind, say shared. */
const MEMORY_IMPORT = "\x06memory\x02";
const share = (bytes) => bytes.writeUInt8(3, bytes.indexOf(MEMORY_IMPORT) + MEMORY_IMPORT.length);

const memory = new WebAssembly.Memory({ initial: 2 ** 8, maximum: 2 ** 16, shared: true });
const core = create();
const imports = { core: core.initSync({ module: moduleOf("core"), memory }), env: { memory } };
core.start();
const [fft, files, random] = ["fft", "files", "random"].map(
  (name) => new WebAssembly.Instance(moduleOf(name, share), imports).exports,
);

const [INT8, FLOAT64, NO_DTYPE] = [5, 12, 15];
const at = core.allocate(4096, 0);
new Uint8Array(memory.buffer, at, 4096).fill(0);
const view = (dtype = FLOAT64) => [at, dtype, 1, 1, 1];

/** Each is a message, and the call that reads it. */
const CALLS = {
  "a dtype": [[], () => core.promote(NO_DTYPE, FLOAT64, false)],
  "a dtype with stray bits": [[], () => core.promote(32 + FLOAT64, FLOAT64, false)],
  "an argument's type": [[], () => core.signature(0, 64 + 34, false)],
  "an operation": [[], () => core.signature(255, 64 + FLOAT64, false)],
  "a view's dtype": [[...view(NO_DTYPE), ...view()], () => core.sort(false, -1)],
  "a step's result": [[1, ...view(), 1, NO_DTYPE << 12, 1, ...view()], () => core.evaluate()],
  "a count of inputs": [[1000], () => core.evaluate()],
  "a reduction": [[], () => core.reductionType(11, FLOAT64)],
  "a filter": [[...view(), at], () => core.reduceFew(0, 4, 0)],
  "an index mode": [[...view(), ...view(), 0, 0], () => core.gather(0, 3)],
  "an update": [[...view(), ...view(), 0, 0, 0], () => core.scatter(0, 0, 4 + 0xf00)],
  "a kind of index": [[1, 1, 1, 4, 4, 0, 0, 0], () => core.select()],
  "a quantile method": [[], () => core.quantiles(at, at, at, FLOAT64, 1, 1, 1, 99, false)],
  "a dtype that dot lacks": [[], () => core.dot(at, at, at, INT8, 1)],
  "a dtype that searchsorted lacks": [[], () => core.searchSorted(at, at, at, INT8, 1, 1, false, false)],
  "a dtype that correlate lacks": [[], () => core.correlate(at, at, at, INT8, 1, 1, 0, 0)],
  "a dtype that cross lacks": [[], () => core.cross(at, at, at, INT8, 3, 3, 3)],
  "a kind of error": [[], () => imports.core.sideFail(4, at, 0)],
  "a kind of transform": [[], () => fft.transform(at, at, 12, 1, 1, 1, 1, 1, 1)],
  "a width to swap": [[], () => files.swapBytes(at, 3)],
  "a kind of number to print": [[], () => files.writeTable(at, at, 5, 0, 0)],
  "a kind of bound": [[], () => random.integers(at, 3, 0, 0, 32, 1)],
  "a width of integer": [[], () => random.integers(at, 0, 0, 0, 7, 1)],
};

for (const [what, [message, call]] of Object.entries(CALLS)) {
  test(`a bad code is reported as numlane's own fault: ${what}`, () => {
    new Int32Array(memory.buffer, core.messageAddress()).set(message);
    assert.equal(call(), -1);
    assert.match(String(core.takeError()), /^Error: numlane has a bug: .* is not (a )?valid/);
  });
}

test("a bad code gives no shortcut", () => {
  assert.equal(core.prepareDot(0, INT8, 1), false);
  assert.equal(core.prepareReduce(0, 11, 1, 0), false);
});
