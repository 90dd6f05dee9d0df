import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import * as np from "numlane";

test("console.log prints an array as NumPy does", () => {
  assert.equal(
    inspect(
      np.array([
        [1, 2.5],
        [-3, NaN],
      ]),
    ),
    "[[ 1.   2.5]\n [-3.   nan]]",
  );
  assert.equal(inspect(np.array([true, false])), "[ True False]");
  assert.equal(inspect(np.arange(2000).astype("int32")), "[   0    1    2 ... 1997 1998 1999]");
});

test("console.log prints a freed array without throwing", () => {
  const a = np.zeros([2]);
  a.dispose();
  assert.match(inspect(a), /freed|disposed/);
});
