// np.topk and np.nn.oneHot.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertClose, assertThrows, nameOf } from "./support/arrays.js";
import { testEach } from "./support/oracle/pytorch.js";

const arrayOf = ({ values, shape, dtype }) => np.array(values, "float64").reshape(shape).astype(dtype);

await testEach(
  "ranking",
  (name) => `np.${name} gives what PyTorch does, alone and under compile and vmap`,
  ({ name, args: [input, count], options, results }) => {
    const call = (a) => (name === "topk" ? np.topk(a, count, options) : [np.nn.oneHot(a, count)]);
    const mapped = (a) =>
      np
        .vmap(call)(np.stack([np.flip(a), a]))
        .map((part) => part.get(1));
    for (const run of [call, np.compile(call), mapped]) {
      const found = run(arrayOf(input));
      assert.deepEqual(
        found.map(({ dtype }) => dtype),
        name === "topk" ? [input.dtype, "int32"] : ["int64"],
      );
      for (const [i, result] of results.entries()) assertClose(found[i], arrayOf(result), 0);
    }
  },
);

test("lists are taken, and indices do not wrap", () => {
  const [values, indices] = np.topk([1, 5, 3, 4, 2], 2);
  assert.deepEqual(values.toArray(), [5, 4]);
  assertArray(indices, "int32", [1, 3]);
  for (const options of [[2], [1], [2, 0, false]]) {
    const found = np.topk([1, 5, 3, 4, 2], ...options)[1].get(-1);
    assert.ok(
      found
        .mul(np.array(2 ** 31 - 1, "int32"))
        .mul(4)
        .item() >
        2 ** 32,
    );
  }
  assertArray(np.nn.oneHot([1], 2), "int64", [[0, 1]]);
});

test("a compiled oneHot still checks its indices", () => {
  const compiled = np.compile((indices) => np.nn.oneHot(indices, 2));
  assertArray(compiled(np.array(1, "int32")), "int64", [0, 1]);
  assertThrows(() => compiled(np.array(2, "int32")), RangeError, /under the count, 2/);
});

const REFUSALS = [
  [() => np.topk([1, 2], 3), RangeError, /k is 3, but axis 0 has only 2/],
  [() => np.topk([1, 2], -1), RangeError, /k must be at least 0/],
  [() => np.topk(1, 1), RangeError, /axis/],
  [() => np.topk(np.ones(2, "complex64"), 1), TypeError, /complex64/],
  [() => np.nn.oneHot([-1], 2), RangeError, /at least 0/],
  [() => np.nn.oneHot([0.5], 2), RangeError, /0\.5/],
  [() => np.nn.oneHot(np.ones(1, "float32"), 2), TypeError, /integers/],
  [() => np.nn.oneHot([true], 2), TypeError, /bool/],
];

for (const [call, ...expected] of REFUSALS) test(`${nameOf(call)} throws`, () => assertThrows(call, ...expected));
