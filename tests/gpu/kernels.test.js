// Each kernel at sizes that span many workgroups and end in a partial one, against wasm.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { listOf, nameOf } from "../js/support/arrays.js";
import { countWork } from "./support/counts.js";
import { assertSameAsWasm, wholeNumbers as numbers, requireGpu } from "./support/devices.js";

await requireGpu();

const matrix = numbers([131, 259]);
const cube = numbers([7, 67, 33]);
const line = numbers([300_007]);
const picks = np.arange(5000).mul(37).mod(131).sub(60).astype("int32");

function written(target, write) {
  write(target);
  return target;
}

/** Folds of rows that feed each other and a step, more of them than can wait at once. */
function lessItsRows(a) {
  for (let i = 0; i < 3; i++) a = a.sub(a.max(-1, { keepdims: true })).sub(a.abs().sum(-1, { keepdims: true }).mod(7));
  return a;
}

const EXACT = [
  (on) => on(matrix).T.get("::-2, 3:").mul(on(matrix).get("3:, 0")).add(on(matrix).get(0, "::2, None")),
  (on) => np.where(on(matrix).gt(0), on(matrix).astype("int32"), 7).astype("uint32"),
  (on) => listOf(11, (k) => on(matrix.add(k))).reduce((total, a, k) => total.add(a.mul(k))),
  (on) => on(numbers([2, 3, 2, 3, 2, 3, 2, 3])).T.add(on(numbers([3, 1, 3, 1, 3, 1, 3, 1]))),
  (on) =>
    on(numbers([0, 3]))
      .add(1)
      .sum(0),
  (on) => np.broadcastArrays(on(matrix).get(0), on(matrix))[0],
  (on) => np.full([3, 259], on(matrix).get(0)),

  (on) => on(line).sum(),
  (on) => on(line).get("1::3").abs().sum(),
  (on) => on(matrix).sum(0),
  (on) => on(matrix).sum(1),
  (on) => on(cube).sum([0, 2], { keepdims: true }),
  (on) => on(cube).transpose(2, 0, 1).max(2),
  (on) =>
    on(numbers([5, 9001]))
      .abs()
      .sum(1, { keepdims: true }),
  (on) => on(numbers([3, 700]).sub(9).at(1, 650).set(NaN)).max(1, { keepdims: true }),
  (on) => lessItsRows(on(numbers([3, 700]))),
  (on) => lessItsRows(on(cube).transpose(2, 0, 1)).gt(100),
  (on) => on(numbers([50_001, 3])).sum(0),
  (on) => on(numbers([50_001, 3])).min(1),
  (on) => on(line.at([250_000, 299_999]).set(9)).argmax(),
  (on) => on(line.at([70_000, 200_000]).set(NaN)).argmin(),
  (on) => on(cube).argmin(1),
  (on) => on(line).cumsum(),
  (on) => on(cube).cumsum(1),

  (on) =>
    np.concatenate(
      listOf(11, (k) => on(matrix).get(":", np.slice(k, 3 * k))),
      1,
    ),
  (on) => on(matrix).get(on(picks)),
  (on) => on(cube).get(":", on(picks.mod(67)), on(picks.mod(33))),
  (on) => matrix.take(on(picks), 1),
  (on) =>
    on(matrix)
      .at(on(picks), ":5")
      .add(on(numbers([5000, 5]))),
  (on) =>
    on(np.zeros([131], "int32"))
      .at(on(picks))
      .add(1),
  (on) =>
    on(matrix)
      .at(on(picks), 0)
      .max(on(numbers([5000]))),
  (on) => written(on(matrix.copy()), (a) => a.set("1::2, ::-3", on(matrix).get("0, ::3"))),
  (on) => written(on(line.copy()), (a) => a.set("1:", a.get(":-1"))),
  (on) => written(on(numbers([67, 67])), (a) => a.assignAdd(a.T)),
  (on) => written(on(matrix.copy()), (a) => np.multiply(a.get(0), 2, { out: a.get(1) })),

  (on) => on(matrix).matmul(on(numbers([259, 197]))),
  (on) => on(numbers([128, 256])).matmul(on(numbers([256, 128]))),
  (on) => on(matrix).T.matmul(on(matrix)),
  (on) => on(matrix).get("1:, 3::2").matmul(on(matrix).get("::-1, :128").T),
  (on) => on(matrix).matmul(on(matrix).get(0)),
  (on) => on(line).matmul(on(line)),
  (on) => on(numbers([3, 1, 17, 67])).matmul(on(cube)),
  (on) => on(numbers([1001, 4, 4])).matmul(on(numbers([1001, 4, 4]))),
  (on) => on(numbers([33, 70], "int32")).matmul(on(numbers([70, 9], "int32"))),
  (on) => on(numbers([3, 0])).matmul(on(numbers([0, 2]))),
  (on) => on(numbers([256, 36])).T.matmul(on(numbers([44, 256])).T),
  (on) => on(numbers([768, 20])).matmul(on(numbers([20, 769]))),
  (on) => on(numbers([1412, 4])).matmul(on(numbers([1536, 4])).T),
  (on) => on(numbers([2048])).matmul(on(numbers([2048, 132]))),
  (on) => on(numbers([50_001, 8])).T.matmul(on(numbers([50_001, 8]))),
  (on) => on(numbers([20, 3001])).matmul(on(numbers([3001, 33]))),
  (on) => on(numbers([40, 36], "float16").div(1024)).matmul(on(numbers([36, 20], "float16").mul(4096))),
  (on) => on(numbers([9, 70], "int8")).matmul(on(numbers([70, 9], "int8"))),
  (on) => on(numbers([9, 7], "complex64").add(np.complex(0, 2))).matmul(on(numbers([7, 3]))),

  (on) => written(on(matrix.astype("int8")), (a) => a.set("1::2, 1::3", on(matrix).get("0, 1::3"))),
  (on) => written(on(line.astype("float16")), (a) => a.set("1:", a.get(":-1"))),
  (on) => on(matrix.astype("bfloat16")).T.get(on(picks)),
  (on) =>
    on(matrix.astype("uint8"))
      .at(on(picks), 1)
      .add(on(numbers([5000], "uint8"))),
  (on) =>
    on(matrix.astype("int16"))
      .at(on(picks), 1)
      .min(on(numbers([5000], "int16"))),
  (on) => on(matrix.astype("complex64")).at(on(picks), 1).add(np.complex(1, 2)),
  (on) => on(matrix).mul(100).astype("int8"),
];

const ROUNDED = [
  (on) => np.special.erf(np.nn.gelu(on(matrix).mul(0.3)).sub(on(matrix).get(0).tanh())),
  (on) => np.nn.softmax(on(matrix)).mul(259),
  (on) => np.nn.softmax(on(cube), 1).mul(67),
  (on) => np.nn.logSoftmax(on(line)),
  (on) => on(matrix).add(1000).var(1),
  (on) => np.vander(on(matrix).get(0), 4),
  (on) => np.linspace(on(matrix).get(0), 9, 5),
  // A running total of these would be wrong in the third digit.
  (on) => on(np.full([2_000_003], 1.1, "float32")).mean(),
];

for (const dtype of ["float16", "bfloat16", "int8", "uint8"]) {
  test(`products read ${dtype} weights as they lie`, async () => {
    const weights = numbers([64, 260], dtype);
    await assertSameAsWasm((on) => on(numbers([64])).matmul(on(weights)));
    await assertSameAsWasm((on) => on(numbers([11, 259])).matmul(on(weights).get(":, 1:").T));
    const [x, w] = [numbers([260]).gpu(), weights.gpu().T];
    assert.equal((await countWork(() => x.matmul(w))).dispatches, 1);
  });
}

test("a softmax and a layer norm are one dispatch each", async () => {
  const x = matrix.gpu();
  for (const layer of [np.nn.softmax, np.nn.layerNorm])
    assert.equal((await countWork(() => layer(x).compute())).dispatches, 1);
});

for (const program of EXACT) test(nameOf(program), () => assertSameAsWasm(program));
for (const program of ROUNDED) test(nameOf(program), () => assertSameAsWasm(program, 1e-5));
