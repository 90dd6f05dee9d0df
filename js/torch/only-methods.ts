// The methods that are not functions of `torch`, written as functions of their tensor.

import { asArray, asOperand } from "../core/convert.js";
import { isComplex, isInexact, isInteger } from "../core/dtype.js";
import { resolveIndex } from "../core/indexing.js";
import { parseAxis, parseShape, showShape } from "../core/layout.js";
import { type ArrayLike, NdArray } from "../core/ndarray.js";
import { withRecording } from "../core/tape.js";
import { isTraced } from "../core/tracing.js";
import { integer, real } from "../core/values.js";
import { detached, reshaped, sliced } from "../core/views.js";
import { checkWritable } from "../core/write.js";
import * as np from "../numlane.js";
import type { Generator } from "../random/generator.js";
import { asValue } from "./arguments.js";
import { defineCall, unwrap } from "./calls.js";
import { creator, fullOf, type SizeAnd, type TensorOptions, withSeparateSize } from "./creator.js";
import { exponentials, normals, trials, uniforms } from "./draws.js";
import * as functions from "./functions.js";
import { listOperation, mutation, operation, overwrite } from "./operation.js";
import { type Other, type Tensor, wrap } from "./tensor.js";

function viewed(array: NdArray, shape: readonly number[]): NdArray {
  const result = reshaped(array, parseShape(shape, -1));
  if (result.storage === array.storage) return result;
  throw new RangeError(`these strides cannot be viewed as ${showShape(shape)}; use reshape, or contiguous first`);
}

/** A view with another shape. Throws where that would need a copy. */
export const view = listOperation("view", "shape", viewed);

/** A read-only view broadcast to `size`, where -1 keeps a length. */
export const expand = listOperation("expand", "size", (array, size) => {
  const sizes = parseShape(size, -1);
  const own = (length: number, i: number): number =>
    length === -1 ? (array.shape[i - sizes.length + array.ndim] ?? -1) : length;
  return np.broadcastTo(array, sizes.map(own));
});

function toShapeOf(name: string, fn: (array: NdArray, shape: readonly number[]) => NdArray) {
  return operation(name, ["other"], (array, other: ArrayLike) => fn(array, asArray(other).shape));
}

/** `view` with the shape of `other`. */
export const viewAs = toShapeOf("viewAs", viewed);
/** `reshape` to the shape of `other`. */
export const reshapeAs = toShapeOf("reshapeAs", np.reshape);
/** `expand` to the shape of `other`. */
export const expandAs = toShapeOf("expandAs", np.broadcastTo);

/** The whole tensor, repeated this many times along each dimension. */
export const repeat = listOperation("repeat", "repeats", (array, repeats) => {
  const counts = parseShape(repeats);
  if (counts.length < array.ndim)
    throw new RangeError(`${counts.length} counts are too few for shape ${showShape(array.shape)}`);
  return np.tile(array, counts);
});

/** A read-only view of the windows of `size` along `dimension`, `step` apart, each as a new last dimension. */
export const unfold = operation(
  "unfold",
  ["dimension", "size", "step"],
  (array, dimension: number, size: number, step: number) => {
    const [axis, apart] = [parseAxis(dimension, array.ndim), integer(step, "step", 1)];
    const windows = np.slidingWindowView(array, integer(size, "size", 0), axis);
    return sliced(windows, axis, 0, Math.ceil(windows.shape[axis] / apart), apart);
  },
);

/** This tensor where `condition` is true, and `other` elsewhere. */
export function where(input: Tensor, condition: Tensor, other: Other): Tensor {
  return functions.where(condition, input, other);
}

/** A 0-d tensor of integers indexes as its value does, and so gives a view, if that value can be read now. */
function asIndexItem(given: unknown): unknown {
  const item = unwrap(given);
  const isOne = item instanceof NdArray && item.ndim === 0 && isInteger(item.type);
  return isOne && item.device === "cpu" && !isTraced(item.buffer) ? item.item() : item;
}

const read = defineCall("get", ["index"], (array, index: unknown[]) => {
  // PyTorch returns a view even if every dimension has an integer index, where NumPy copies.
  const { target } = resolveIndex(array, index.map(asIndexItem));
  return target instanceof NdArray ? target : target.gather();
});

/** Python's `t[index]`; see `NdArray.get`. */
export function get(input: Tensor, ...index: (np.IndexItem | Tensor)[]): Tensor {
  return wrap(read(unwrap(input), index));
}

const assign = mutation("set", ["index"], (array, indexAndValue: unknown[]) =>
  array.set(...(indexAndValue.map(unwrap) as [ArrayLike])),
);

/** Python's `t[index] = value`; see `NdArray.set`. */
export function set(input: Tensor, ...indexAndValue: [...index: (np.IndexItem | Tensor)[], value: Other]): Tensor {
  return assign(input, indexAndValue);
}

/** Sets every element to `value`. */
export const fill_ = mutation("fill_", ["value"], (array, value: ArrayLike) => array.fill(value));

/** Sets every element to 0. */
export const zero_ = mutation("zero_", [], (array) => array.fill(0));

/** Copies `src` in, broadcast and converted to this tensor's dtype. */
export const copy_ = mutation("copy_", ["src"], (array, src: ArrayLike) => array.set("...", src));

/** Sets the main diagonal to `fillValue`. */
export const fillDiagonal_ = mutation(
  "fillDiagonal_",
  ["fillValue", "wrap?"],
  (array, fillValue: ArrayLike, wraps?: boolean) => np.fillDiagonal(array, asValue(array, fillValue), wraps),
);

type Source = Generator | null;

/** Overwrites real floats with `draw`'s numbers, times `scale` and plus `shift`. */
function redraw(array: NdArray, draw: typeof uniforms, scale: number, shift: number, generator: unknown): void {
  if (!isInexact(array.type) || isComplex(array.type))
    throw new TypeError(`the tensor must hold real floats, not ${array.dtype}`);
  checkWritable(array);
  overwrite(array, np.add(np.multiply(draw(array.layout.shape, array, generator), scale), shift));
}

/** Fills the tensor with uniform numbers between `from` and `to`, by default 0 and 1. */
export const uniform_ = mutation(
  "uniform_",
  ["from?", "to?", "*generator"],
  (array, from?: number, to?: number, generator?: Source) => {
    const [low, high] = [real(from ?? 0, "from"), real(to ?? 1, "to")];
    if (!(low <= high && Number.isFinite(high - low)))
      throw new RangeError(`from and to must be finite and in order, but are ${low} and ${high}`);
    redraw(array, uniforms, high - low, low, generator);
  },
);

/** Fills the tensor with normal numbers, by default of `mean` 0 and `std` 1. */
export const normal_ = mutation(
  "normal_",
  ["mean?", "std?", "*generator"],
  (array, mean?: number, std?: number, generator?: Source) => {
    const spread = real(std ?? 1, "std");
    if (!(spread >= 0)) throw new RangeError(`std must not be negative, but is ${spread}`);
    redraw(array, normals, spread, real(mean ?? 0, "mean"), generator);
  },
);

/** Fills the tensor with exponential numbers of mean `1 / lambd`, by default 1. */
export const exponential_ = mutation(
  "exponential_",
  ["lambd?", "*generator"],
  (array, lambd?: number, generator?: Source) => {
    const rate = real(lambd ?? 1, "lambd");
    if (!(rate > 0)) throw new RangeError(`lambd must be positive, but is ${rate}`);
    redraw(array, exponentials, 1 / rate, 0, generator);
  },
);

/** Sets each element to 1 with probability `p`, by default 0.5, and otherwise to 0. */
export const bernoulli_ = mutation("bernoulli_", ["p?", "*generator"], (array, p?: ArrayLike, generator?: Source) => {
  const chances = asOperand(p ?? 0.5);
  checkWritable(array);
  overwrite(array, trials(array, typeof chances === "number" ? chances : detached(chances), generator));
});

function sizedBeside(name: string, make: typeof np.zeros): (input: Tensor, ...size: SizeAnd<TensorOptions>) => Tensor {
  const create = creator(name, ["input", "size"], (dtype, _: NdArray, size: readonly number[]) => make(size, dtype));
  return withSeparateSize(create, 1);
}

/** Zeros with this tensor's dtype and device. */
export const newZeros = sizedBeside("newZeros", np.zeros);
/** Ones with this tensor's dtype and device. */
export const newOnes = sizedBeside("newOnes", np.ones);
/** A tensor to be written to, with this tensor's dtype and device. */
export const newEmpty = sizedBeside("newEmpty", np.empty);

/** A tensor of `fillValue`, with this tensor's dtype and device. */
export const newFull = creator(
  "newFull",
  ["input", "size", "fillValue"],
  (dtype, _: NdArray, size: readonly number[], fillValue: ArrayLike) => fullOf(dtype, size, fillValue),
);

/** A copy of `data`, with this tensor's dtype and device. */
export const newTensor = creator("newTensor", ["input", "data"], (dtype, _: NdArray, data: ArrayLike) =>
  withRecording(false, () => np.array(data, dtype)),
);
