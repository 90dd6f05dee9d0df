// Every differentiable function, and its gradient, under vmap and under compile.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { GRADIENT_CASES } from "./support/gradients/cases.js";
import { gradientsOf, scalarOf } from "./support/gradients/differences.js";
import { assertSameTree, looped } from "./support/transformed.js";

/** The shapes of their results, in some of their cases, depend on values. */
const SHAPED_BY_VALUES =
  "get trimZeros unique union1d intersect1d setdiff1d setxor1d uniqueValues uniqueCounts uniqueInverse uniqueAll piecewise realIfClose signal.findPeaks".split(
    " ",
  );
/** Some of its cases lack full rank, which a recording assumes. */
const UNUSUAL = [...SHAPED_BY_VALUES, "linalg.lstsq"];
const SCALES = [1, 0.999];

for (const [name, cases] of GRADIENT_CASES) {
  test(`${name} and its gradient are the same under compile and vmap`, () => {
    for (const { fn, inputs } of cases) {
      for (const plain of [fn, gradientsOf((...arrays) => scalarOf(fn(...arrays)))]) {
        let calls = 0;
        const compiled = np.compile((...arrays) => {
          calls++;
          return plain(...arrays);
        });
        const samples = SCALES.map((scale) => inputs.map((input) => input.mul(scale)));
        for (const arrays of samples) assertSameTree(compiled(...arrays), plain(...arrays));
        if (!UNUSUAL.includes(name)) assert.equal(calls, 1);
        if (SHAPED_BY_VALUES.includes(name)) continue;
        const stacks = inputs.map((_, i) => np.stack(samples.map((arrays) => arrays[i])));
        assertSameTree(np.vmap(plain)(...stacks), looped(plain, Array(inputs.length).fill(0))(...stacks));
      }
    }
  });
}
