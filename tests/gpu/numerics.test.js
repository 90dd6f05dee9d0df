// What WGSL leaves open, and other libraries have got wrong on a GPU. The answers are NumPy's.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertClose, assertFails, nameOf } from "../js/support/arrays.js";
import { assertSameAsWasm, requireGpu, testOnBothDevices } from "./support/devices.js";

await requireGpu();

const INF = Infinity;
const [LEAST, MOST] = [-(2 ** 31), 2 ** 31 - 1];
const LARGE = [100, -12345.678, 1e6, 3e9, -1e20, 3e38].map(Math.fround);

const FLOATS = [
  [(on) => on([1000, -1000, 50, INF, NaN]).tanh(), [1, -1, 1, 1, NaN]],
  [(on) => on([1, -4, -2, -2, 0, -1, NaN]).pow(on([NaN, 1.5, 3, -2, 0, INF, 0])), [1, NaN, -8, 0.25, 1, 1, 1]],
  [(on) => on([-2, 3]).pow(3), [-8, 27]],
  [(on) => on(LARGE).sin(), LARGE.map(Math.sin)],
  [(on) => on(LARGE).cos(), LARGE.map(Math.cos)],
  [(on) => on([1, -1, 0, 1]).div(on([0, 0, 0, INF])), [INF, -INF, NaN, 0]],
  [(on) => on([0, -1, INF]).log(), [-INF, NaN, INF]],
  [(on) => on([-INF, -200, 200, NaN]).exp(), [0, 0, INF, NaN]],
  [(on) => np.nn.sigmoid(on([-1000, 1000, NaN])), [0, 1, NaN]],
  [(on) => np.nn.relu(on([NaN, -INF, INF])), [NaN, 0, INF]],
  [(on) => np.nn.softmax(on([1e4, 1e4, -INF])), [0.5, 0.5, 0]],
  // A compiler that assumes finite values would fold these to 0.
  [(on) => on([INF, NaN, 1]).mul(0), [NaN, NaN, 0]],
  [(on) => ((x) => x.sub(x))(on([INF, NaN, 1])), [NaN, NaN, 0]],
  [(on) => on([1, -1]).add(INF), [INF, INF]],
  [(on) => np.where(on([1, 0], "bool"), 1, on([NaN, NaN])), [1, NaN]],
  [(on) => on([0, NaN, 1]).max(), NaN],
  [(on) => on([-INF, -INF]).max(), -INF],
  [(on) => on([INF, 1, -INF]).sum(), NaN],
  [(on) => on([1, INF, NaN, 1]).cumsum(), [1, INF, NaN, NaN]],
  [(on) => on([[INF], [NaN], [1]]).matmul(on([2])), [INF, NaN, 2]],
  [(on) => on([0.5, 1.5, 2.5, -2.5]).round(), [0, 2, 2, -2]],
  [(on) => on([-7, 7, 1]).floorDivide(on([2, -2, 0.1])), [-4, -4, 9]],
  [(on) => on([3], "int32").mul(2.5), [7.5]],
  [(on) => on([1, 2, 3, 4], "int32").mean(), 2.5],
  [(on) => on([7, -7, 1], "int32").div(on([2, 2, 0], "int32")), [3.5, -3.5, INF]],
];

const EXACT = [
  [(on) => on([NaN, 1]).isnan(), [true, false]],
  [(on) => on([0, 1]).div(0).isnan(), [true, false]],
  [(on) => ((x) => x.eq(x))(on([NaN, INF])), [false, true]],
  [(on) => on([NaN, 0]).astype("bool"), [true, false]],
  [(on) => on([NaN, INF, -INF, 3e9, -1.9]).astype("int32"), [0, MOST, LEAST, MOST, -1]],
  [(on) => on([NaN, INF, -1, 3e9]).astype("uint32"), [0, 2 ** 32 - 1, 0, 3e9]],
  [(on) => on([0, NaN, 1, NaN]).argmax(), 1],
  [(on) => on([-7, 7, 7, LEAST], "int32").floorDivide(on([2, -2, 0, -1], "int32")), [-4, -4, 0, LEAST]],
  [(on) => on([-7, 7, 7, LEAST], "int32").mod(on([2, -2, 0, -1], "int32")), [1, -1, 0, 0]],
  [(on) => on([7, 2 ** 32 - 1], "uint32").floorDivide(on([0, 2], "uint32")), [0, MOST]],
  [(on) => on([1, -1], "int32").leftShift(on([32, 33], "int32")), [0, 0]],
  [(on) => on([16777216, 1], "int32").sum(), 16777217],
  [(on) => on([MOST, MOST, -MOST], "int32").sum(), MOST],
  [(on) => on([-3, 5, 7], "int32").prod(), -105],
  [(on) => on([MOST], "int32").add(1n), [LEAST]],
  [(on) => on([5], "uint32").add(-1), [4]],
  [(on) => on([16777217], "int32").eq(16777216), [false]],
  [(on) => on([-1], "int32").lt(on([1], "uint32")), [true]],
];

for (const row of [...FLOATS, ...EXACT]) {
  const [compute, expected] = row;
  testOnBothDevices(nameOf(compute), async (place, device) => {
    const result = compute(place);
    assert.equal(result.device, device);
    assertClose(await result.cpu(), expected, FLOATS.includes(row) ? 1e-6 : 0);
  });
}

const PAST_THE_DTYPE = [
  [(on) => on([1, MOST], "int32").add(1), [2, MOST + 1]],
  [(on) => on([1, 65536], "int32").mul(65536).sum(), 65536 + 2 ** 32],
  [(on) => on([0], "uint32").sub(1).astype("float32"), [-1]],
  [(on) => on([2], "int32").pow(-1), [0.5]],
  [(on) => on([2], "int32").floorDivide(0), [Infinity]],
  [
    (on) =>
      on([MOST], "int32")
        .mul(1)
        .add(on([1], "int32")),
    [MOST + 1],
  ],
];

for (const [compute, expected] of PAST_THE_DTYPE) {
  testOnBothDevices(`${nameOf(compute)} is a float in wasm, and throws on the GPU`, async (place, device) => {
    const bystander = place([1, 2]).add(1);
    if (device === "gpu") await assertFails(() => compute(place).cpu(), RangeError);
    else assert.deepEqual(compute(place).toArray(), expected);
    assertClose(await bystander.cpu(), [2, 3], 0);
  });
}

const OUT_OF_RANGE = [
  (on) => np.checkNumerics(on([1, NaN]), "not finite"),
  (on) => on([1, 2]).get(on([0, 2], "int32")),
  (on) =>
    on([1, 2])
      .take(on([-3], "int32"))
      .add(1),
  (on) =>
    on([1, 2])
      .at(on([2], "int32"))
      .add(1),
];

for (const compute of OUT_OF_RANGE) {
  testOnBothDevices(`${nameOf(compute)} throws by cpu(), and spoils no other array`, async (place) => {
    const bystander = place([1, 2]).add(1);
    await assertFails(() => compute(place).cpu(), RangeError);
    assertClose(await bystander.cpu(), [2, 3], 0);
  });
}

test("division is rounded correctly, as in wasm", async () => {
  const rng = np.random.defaultRng(1);
  const [a, b] = [0, 1].map(() => rng.standardNormal([2 ** 16]).mul(np.exp2(rng.uniform(-60, 60, [2 ** 16]))));
  const wholes = np.arange(1, 512, { dtype: "float32" });
  await assertSameAsWasm((on) => on(a.astype("float32")).div(on(b.astype("float32"))));
  await assertSameAsWasm((on) => on(wholes).div(on(wholes).reshape(-1, 1)));
});
