// Moving arrays to and from the GPU: their dtypes there, and what is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertArray, assertFails, assertThrows, DTYPES, nameOf, ramp } from "../js/support/arrays.js";
import { assertOnGpu, HELD, onGpu, requireGpu, testOnBothDevices } from "./support/devices.js";

await requireGpu();

const MOST = 2 ** 31 - 1;

test("init can be called again, and leaves arrays as they are", async () => {
  const a = onGpu([1, 2]);
  await Promise.all([requireGpu(), requireGpu()]);
  assert.equal(np.runtime().gpu, true);
  assert.equal(await np.gpu.idle(), undefined);
  await assertOnGpu(a.gpu(), "float32", [1, 2]);
});

test("arrays of every layout come back as they went", async () => {
  for (const dtype of HELD) {
    const base = ramp(35).mod(4).astype(dtype).reshape(5, 7);
    for (const a of [base, base.T, base.get("::-2, 1:"), base.get(1, 2), base.get(":0"), base.broadcastTo([2, 5, 7])]) {
      assert.deepEqual(a.gpu().shape, a.shape);
      await assertOnGpu(a.gpu(), dtype, a.toArray());
    }
  }
});

test("gpu() and cpu() take the values of that moment", async () => {
  const source = ramp(2);
  const moved = source.gpu();
  source.assign(9);
  const reading = moved.cpu();
  moved.assignAdd(1);
  assertArray(await reading, "float32", [0, 1]);
  (await moved.cpu()).assign(9);
  await assertOnGpu(moved, "float32", [1, 2]);
});

test("a dtype that the GPU does not hold throws and names astype", () => {
  for (const dtype of DTYPES.filter((name) => !HELD.includes(name))) {
    assertThrows(() => np.ones([3], dtype).gpu(), TypeError, /astype/, new RegExp(dtype));
  }
});

const TYPES = [
  [() => np.array([0.1]).gpu(), "float32*", [Math.fround(0.1)]],
  [() => np.array([-5n]).gpu(), "int32*", [-5]],
  [() => onGpu([1], "int32").div(2), "float32*", [0.5]],
  [() => onGpu([1, 2], "int32").sum(), "int32", 3],
  [() => onGpu([MOST, MOST], "uint32").sum(), "uint32", 2 * MOST],
  [() => onGpu([1, 1], "bool").cumsum(), "int32", [1, 2]],
  [() => onGpu([1, 2]).argmax(), "int32", 1],
  [() => np.subtract([5, 5], onGpu([1, 2])), "float32", [4, 3]],
  [() => ramp(2).add(onGpu([1, 2])), "float32", [1, 3]],
  [() => np.matmul(Float32Array.of(1, 2), onGpu([3, 4])), "float32", 11],
  [() => np.concatenate([[0], onGpu([1])]), "float32", [0, 1]],
  [() => np.array([onGpu(1), 2]), "float32", [1, 2]],
  [() => np.tile(onGpu([1]), 0), "float32", []],
  [() => np.repeat(onGpu([1]), 0), "float32", []],
  [() => np.diff(onGpu([1])), "float32", []],
  [() => np.average(onGpu([1, 2]), null, ramp(2), true)[1], "float32", 1],
  [() => onGpu([200, 100], "uint8").sum(), "uint32", 300],
  [() => np.zerosLike(onGpu([1])), "float32", [0]],
  [() => onGpu([1, 2, 3]).get(np.array([2n, -3n], "int64")), "float32", [3, 1]],
];

for (const [compute, ...expected] of TYPES) test(nameOf(compute), () => assertOnGpu(compute(), ...expected));

const NEED_CPU = [
  (a) => a.item(0),
  (a) => a.toArray(),
  (a) => a.toTypedArray(),
  (a) => a.withData(() => 0),
  (a) => a.sum() > 1,
  (a) => JSON.stringify(a),
  (a) => a.toTransferable(),
  (a) => np.any(a),
  (a) => np.allclose(a, a),
  (a) => ramp(2).assign(a),
  (a) => np.bincount(a.astype("int32")),
  (a) => np.unique(a),
  (a) => np.nonzero(a),
  (a) => a.get(a.gt(1)),
  (a) => np.special.lgamma(a),
];

const NEED_ASTYPE = [
  (a) => a.add(np.ones([2], "float64")),
  (a) => a.astype("int32").add(a.astype("uint32")),
  (a) => a.astype("float64"),
];

for (const call of [...NEED_CPU, ...NEED_ASTYPE]) {
  const fix = NEED_CPU.includes(call) ? /await a\.cpu\(\)/ : /astype/;
  test(`${call} throws and names the fix`, () => assertThrows(() => call(onGpu([2, 1])), TypeError, fix));
}

test("wrong shapes and indices that are known on the CPU throw at once", () => {
  const a = onGpu([1, 2]);
  for (const call of [() => a.add([1, 2, 3]), () => a.get(2), () => a.get([0, 2]), () => a.take(ramp(3, "int32"))]) {
    assertThrows(call, RangeError);
  }
});

test("printing says where the array is instead of throwing", () => assert.match(String(onGpu([1, 2])), /gpu/i));

const OVERFLOWS = [
  () => onGpu([MOST, 1], "int32").sum(),
  () => onGpu([-MOST, -2], "int32").sum().mul(0.5),
  () => onGpu([2 ** 32 - 1, 1], "uint32").sum(),
  () => np.full([100_000], 30_000, "int32").gpu().sum(),
  () => onGpu([MOST, 1, -5], "int32").cumsum(),
  () => onGpu([65536, 65536], "int32").prod(),
  () => np.array([2n ** 31n]).gpu(),
  () => onGpu([1, 2]).get(onGpu([0, 2], "int32")),
  () =>
    onGpu([1, 2])
      .at(onGpu([-3], "int32"))
      .add(1),
  () => np.bincount(onGpu([0, 3], "int32"), { minlength: 3 }),
  () => np.histogram(onGpu([0, NaN]))[0],
];

for (const compute of OVERFLOWS) {
  test(`${nameOf(compute)} throws by cpu()`, () => assertFails(() => compute().cpu(), RangeError));
}

test("an overflow is reported each time that its result is read, and for no other result", async () => {
  const [bad, good] = [onGpu([MOST, 1], "int32").sum(), onGpu([1, 1], "int32").sum()];
  await assertOnGpu(good, "int32", 2);
  for (const _ of [1, 2]) await assertFails(() => bad.cpu(), RangeError);
});

test("a fault does not spread to what is computed in the same dispatch", async () => {
  const [most, table] = [onGpu([MOST, MOST], "int32"), onGpu([[1, 2]])];
  const terms = most
    .add(most)
    .sub(most)
    .sub(onGpu([0, 1], "int32"));
  const [total, bad] = [terms.sum(), table.get(onGpu([1], "int32")).sum(1, { keepdims: true })];
  await assertOnGpu(table.div(table.max(1, { keepdims: true })), "float32", [[0.5, 1]]);
  await assertOnGpu(terms, "int32", [MOST, MOST - 1]);
  for (const each of [total, bad]) await assertFails(() => each.cpu(), RangeError);
});

test("of thousands of checks in one run, only the one that fails taints what comes of it", async () => {
  const [table, good, bad] = [onGpu([1, 2]), onGpu([1], "int32"), onGpu([2], "int32")];
  const sums = [onGpu([0]), onGpu([0])];
  for (let i = 0; i < 2400; i++) sums[i % 2] = sums[i % 2].add(table.get(i === 1201 ? bad : good));
  await assertOnGpu(sums[0], "float32", [2400]);
  await assertFails(() => sums[1].cpu(), RangeError, /out of bounds/);
  await assertOnGpu(sums[1].fill(7), "float32", [7]);
});

test("an array takes as many bytes on the GPU as in wasm", () => {
  for (const dtype of HELD) {
    const [array, before] = [np.ones([5000], dtype), np.memory().gpuBytes];
    const moved = array.gpu();
    assert.equal(np.memory().gpuBytes - before, array.nbytes);
    moved.dispose();
  }
});

testOnBothDevices("views share writes, and results keep the values they were made from", async (place) => {
  const a = place([1, 2, 3, 4]);
  const [view, doubled] = [a.reshape(2, 2).T, a.mul(2)];
  view.set(0, 0);
  a.assignAdd(1);
  assertArray(await view.ravel().cpu(), "float32", [1, 1, 3, 5]);
  assertArray(await doubled.cpu(), "float32", [2, 4, 6, 8]);
});

test("a view of another dtype shares its bytes on the GPU too", async () => {
  const floats = onGpu([1, 2]).add(0);
  const bits = floats.view("int32");
  bits.set(1, 0x40400000);
  await assertOnGpu(floats, "float32", [1, 3]);
  await assertOnGpu(bits.view("uint8").get(":4"), "uint8", [0, 0, 0x80, 0x3f]);
  await assertOnGpu(bits.byteswap(), "int32", [0x803f, 0x4040]);
});

test("ufunc methods, where and initial run on the GPU", async () => {
  const a = onGpu([3, 1, 4, 1, 5]);
  await assertOnGpu(np.maximum.accumulate(a), "float32", [3, 3, 4, 4, 5]);
  await assertOnGpu(np.add.reduceat(a, [0, 2]), "float32", [4, 10]);
  await assertOnGpu(np.subtract.reduce(a, { initial: 20 }), "float32", 6);
  await assertOnGpu(a.max({ where: a.lt(4), initial: 0 }), "float32", 3);
  await assertOnGpu(a.mean({ where: a.gt(1) }), "float32", 4);
  a.at(a.gt(3)).assignMul(-1);
  np.add.at(a, [0, 0], 1);
  await assertOnGpu(np.multiply.at(a, [1, 1], 3), "float32", [5, 9, -4, 1, -5]);
});
