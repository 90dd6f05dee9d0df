// Formulas against what Python and NumPy give for the same text.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { mismatch } from "./support/oracle/compare.js";
import { casesOf, StoredArray, Throws } from "./support/oracle/generated.js";

function problemOf(testCase) {
  const { args, expected } = testCase;
  const [text, names, ...values] = args;
  const fresh = (value) => (value instanceof StoredArray ? value.toNdArray((array) => array) : value);
  try {
    const result = np.evaluate(text, Object.fromEntries(names.map((name, i) => [name, fresh(values[i])])));
    return expected instanceof Throws ? "did not throw" : mismatch(result, expected, testCase, {});
  } catch (error) {
    return expected instanceof Throws && error instanceof expected.errorClass ? undefined : `threw ${error}`;
  }
}

test("random formulas and pasted lines give NumPy's values and dtypes", async () => {
  const failures = [];
  let count = 0;
  for await (const testCase of casesOf("evaluate")) {
    const problem = problemOf(testCase);
    if (problem) failures.push(`${testCase.args[0]}\n  ${problem}`);
    count++;
  }
  assert.ok(count > 1000);
  assert.equal(failures.length, 0, failures.slice(0, 40).join("\n"));
});
