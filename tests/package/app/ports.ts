// Lines from ports of NumPy programs. Each runs, so each must compile without a cast.
import * as np from "numlane";
import * as torch from "numlane/torch";

const a = np.array([3, 1, 2]);
const k = a.gt(1);

export const sized: np.NdArray[] = [
  np.ones(k.sum()),
  np.zeros([k.sum(), 2], np.uint8),
  np.zeros(a.astype("i4"), "<f4"),
  np.roll(a, a.argmin()),
  a.get(np.slice(a.argmin(), null)),
  a.reshape(a.min(), -1).transpose(a.argmin(), 0),
  np.linspace(a.min(), a.max(), k.sum()),
  np.arange(a.min(), a.max()),
  np.eye(k.sum(), { dtype: "d" }),
  np.pad(a, k.sum()),
  np.tile(a, k.sum()),
  np.round(a, a.min()),
  np.sum(a, { axis: a.argmax(), initial: a.max(), where: k }),
  np.var(a, { correction: 1 }),
  np.random.defaultRng(1).normal({ size: k.sum() }),
  np.fft.rfft(a, k.sum()),
  ...np.histogram(a, k.sum(), [a.min(), a.max()]),
  ...np.split(a, [a.argmin()]),
];
export const listed: np.NdArray[] = [np.array(a.toArray()), np.dot(a, a.toArray()), np.reshape(a, k.toArray())];
export const pixels = new ImageData(new Uint8ClampedArray(a.toTypedArray().buffer), 1);
export const element: number = a.item(a.argmin());

export const named: np.NdArray[] = [
  np.expandDims(a, { axis: 0 }),
  np.percentile(a, { q: 50 }),
  np.full({ shape: 2, fillValue: 1, dtype: np.float32 }),
  a.take({ indices: [0] }),
];
// @ts-expect-error A required parameter is still required.
np.percentile(a, { axis: 0 });
// @ts-expect-error A method's array is not one of its parameters.
a.take({ a, indices: [0] });
// @ts-expect-error A short name is little-endian.
np.zeros(1, ">f4");

const grid = np.zeros([2, 2]);
grid[0] = 9;
grid[1][0] += 1;
export const row: np.NdArray = grid[0];
export const negated: np.NdArray = a.at(k).assignMul(-1);
export const first: torch.Tensor = torch.ones(2, { dtype: torch.long })[0];

export const folded: np.NdArray[] = [
  np.maximum.accumulate(a),
  np.add.reduce(grid, { axis: null, where: true }),
  np.add.reduceat(a, [0, 2]),
  np.subtract.outer(a, a),
  np.add.at(grid, [np.argmin(a), ":"], 1),
  np.divide(1, a, { where: k, out: np.zerosLike(a), casting: "same_kind" }),
];
// @ts-expect-error Only a function of two arrays folds.
np.sin.reduce(a);

export let total = 0;
const copy = a.toTypedArray();
for (let i = 0; i < copy.length; i++) total += copy[i] ?? 0;
for (const value of copy) total += value;
copy.forEach((value) => {
  total += value;
});
total += copy.reduce((sum, value) => sum + value, 0);
a.withData((data) => {
  for (let i = 0; i < data.length; i++) data[i] = i / 2;
});
a.withData((data) => data.fill(0));
k.sum().withData((data: BigInt64Array) => data.fill(0n));

export const floats: Float32Array<ArrayBuffer> = a.toTypedArray("float32");
export const halves: Float32Array = a.toTypedArray(np.float16);
export const wide: BigInt64Array[] = [a.toTypedArray("int64"), k.sum().toTypedArray()];
export const bytes: Uint8Array<ArrayBuffer> = a.view(np.uint64).tobytes();
// @ts-expect-error The dtype decides the class.
export const wrong: Float64Array = a.toTypedArray("float32");
