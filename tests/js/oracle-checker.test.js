// The comparison with NumPy would pass everything if it were broken, so here it is given wrong functions.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { checkAgainstOracle } from "./support/oracle/check.js";

function flipLast(result) {
  if (result.size > 2048) result.ravel().set(-1, !result.item(-1));
  return result;
}

function overwrite(result, x) {
  x.fill(true);
  return result;
}

const WRONG = {
  "an error of 8 ULP": [np.cbrt, (y) => y.mul(1 + 2 ** -49), /ULP away/],
  "a lost sign of zero": [np.cbrt, (y) => y.add(0), /gave 0 at \d+, not -0/],
  "a lost weakness": [np.cbrt, (y) => y.astype(y.dtype), /gave float64\[.*not float64\*/],
  "a wrong last element": [np.isnan, flipLast, /at 5292/],
  "a changed argument": [np.isnan, overwrite, /changed an argument/],
};

for (const [fault, [fn, spoil, message]] of Object.entries(WRONG)) {
  const spoiled = (x, ...rest) => spoil(fn(x, ...rest), x);
  test(`the comparison with NumPy notices ${fault}`, () =>
    assert.rejects(checkAgainstOracle(fn.name, spoiled, {}), message));
}
