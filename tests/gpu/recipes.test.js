// Results that are dropped and computed again must keep their values, whatever is written or freed in between.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as np from "numlane";
import { withConfig } from "../js/support/arrays.js";
import { requireGpu, wholeNumbers } from "./support/devices.js";

await requireGpu();

const SIDE = 24;
const tamed = (a) => a.clip(-9, 9);
const indices = (a) => a.get(0).astype("int32");

/** Each gives a new array, or nothing if it changes its first. Whole numbers keep them all exact. */
const STEPS = [
  (a, b) => tamed(a.add(b)),
  (a, b) => tamed(a.mul(b).sub(a.T)).compute(),
  (a, b) => tamed(a.matmul(b)),
  (a) => tamed(a.sub(a.sum(1, { keepdims: true }))),
  (a) => a.max(1, { keepdims: true }).broadcastTo(a.shape).copy(),
  (a, b) => tamed(a.sub(b.max(1, { keepdims: true })).add(a.mul(b).sum(1, { keepdims: true }))),
  (a, b) => tamed(b.add(a.sub(a.max(1, { keepdims: true })).sum(1, { keepdims: true }).T)),
  (a, b) => tamed(a.add(b.sub(b.max(1, { keepdims: true })).sum(0))),
  (a) => a.get("::-1"),
  (a, b) => a.get(indices(b)),
  (a, b) => np.concatenate([a.get(":5"), b.get("5:")]),
  (a) => np.sort(a, 0),
  (a, b) => void a.assign(b),
  (a, b) => void a.set("::2", b.get("1::2")),
  (a, b) => void a.set(3, tamed(a.get(4).add(b.get(5)))),
  (a, b) => void a.set(indices(b), b),
];

function run(program, place) {
  const arrays = [0, 1].map((k) => place(wholeNumbers([SIDE, SIDE]).add(k)));
  for (const [step, first, second, frees] of program) {
    const [a, b] = [first, second].map((back) => arrays.at(-1 - (back % arrays.length)));
    const result = STEPS[step](a, b);
    if (result) arrays.push(result);
    if (frees && arrays.length > 2) arrays.splice(arrays.indexOf(a), 1)[0].dispose();
  }
  return np.stack(arrays);
}

test("any program gives what it gives in wasm, however few results are held", async () => {
  const back = fc.oneof(fc.nat(2), fc.nat(60));
  const step = fc.tuple(
    fc.nat(STEPS.length - 1),
    back,
    back,
    fc.nat(4).map((n) => n === 0),
  );
  const programs = fc.sample(fc.array(step, { minLength: 30, maxLength: 60 }), { seed: 1, numRuns: 30 });
  for (const [i, program] of programs.entries()) {
    const actual = withConfig({ memoryBudget: [0, 2 ** 16, 2 ** 17][i % 3] }, () => run(program, (a) => a.gpu()));
    assert.ok(
      np.arrayEqual(
        await actual.cpu(),
        run(program, (a) => a),
      ),
      JSON.stringify(program),
    );
  }
});
