// PyTorch's meaning of each method that differs from NumPy's, on plain arrays.

import { define, defineVariadic } from "../api/define.js";
import { backward as backwardFrom, leafOf, requireGradient, stopRequiringGradient } from "../autodiff/leaves.js";
import { asArray } from "../core/convert.js";
import {
  BOOL,
  COMPLEX64,
  complexType,
  FLOAT32,
  INT64,
  isComplex,
  isInexact,
  isInteger,
  parseDType,
  strong,
  type Type,
  UINT64,
} from "../core/dtype.js";
import { resolveIndex } from "../core/indexing.js";
import { parseAxes, parseAxis, parseShape, range, sameShape, showShape } from "../core/layout.js";
import { type ArrayLike, live, type NdArray } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import { Picking } from "../core/picking.js";
import { checkFit } from "../core/signature.js";
import { convert } from "../core/step.js";
import { nodeOf } from "../core/tape.js";
import { isNothing } from "../core/trees.js";
import { describe, expect, flag, integer, isPlainObject, isWrapper, real, toNdArray } from "../core/values.js";
import { asType, requireDimensions } from "../core/views.js";
import { write } from "../core/write.js";
import * as np from "../numlane.js";

/** What a reduction takes by name. */
export interface ReduceOptions {
  dim?: number | readonly number[] | null;
  keepdim?: boolean;
}

/** What `sort` takes by name. */
export interface SortOptions {
  dim?: number;
  descending?: boolean;
  stable?: boolean;
}

/** What `clamp` takes by name. */
export interface ClampOptions {
  min?: ArrayLike | null;
  max?: ArrayLike | null;
}

/** As `define`, for a method that passes on all its parameters, given or not. */
function method<Result>(name: string, names: string[], body: (array: NdArray, ...rest: never[]) => Result) {
  const fn = define(name, ["self", ...names], (array: NdArray, ...rest: never[]) => body(live(array), ...rest));
  return (array: NdArray, ...args: unknown[]): Result => {
    while (args.length > 0 && args.at(-1) === undefined) args.pop();
    return keepingDType(() => (fn as (...all: unknown[]) => Result)(array, ...args));
  };
}

const narrowWeak = defineVariadic("Tensor", ([array]: [NdArray]) => {
  const type = isComplex(array.type) ? COMPLEX64 : isInexact(array.type) ? FLOAT32 : strong(array.type);
  return asType(array, type);
});

/** A tensor is never weak: where NumPy's rules leave the width open, PyTorch takes `float32`. */
export function asTorchType(array: NdArray): NdArray {
  return array.weak ? narrowWeak(array) : array;
}

/** Indices and integer sums are `int64`, which the GPU does not have. */
function asLong(array: NdArray): NdArray {
  return array.device === "cpu" && isInteger(array.type) ? asType(array, INT64) : array;
}

export const requiresGrad_ = method("requiresGrad_", ["on"], (array, on: boolean) => {
  const node = nodeOf(array);
  if (flag(on, "on")) {
    if (!node) requireGradient(array);
  } else if (node && !leafOf(node)) {
    throw new TypeError("only a leaf can stop requiring a gradient; use detach");
  } else if (node) {
    stopRequiringGradient(array);
  }
});

export const setGrad = method("grad", ["gradient?"], (array, gradient: ArrayLike | null | undefined) => {
  const leaf = leafOf(array.node);
  const given = gradient === null || gradient === undefined ? undefined : np.stopGradient(gradient);
  if (given && !leaf) throw new TypeError("only a leaf that requires a gradient has one");
  if (given && !sameShape(given.shape, array.shape)) {
    throw new RangeError(`a gradient of shape ${showShape(given.shape)} does not match ${showShape(array.shape)}`);
  }
  leaf?.assign(given && asType(given, array.type));
});

export const backward = method(
  "backward",
  ["gradient?", "*retainGraph", "*createGraph"],
  (array, gradient?: ArrayLike | null, retainGraph?: boolean, createGraph?: boolean) =>
    backwardFrom(array, isNothing(gradient) ? undefined : asArray(gradient), { retainGraph, createGraph }),
);

export const numpy = method("numpy", [], (array) => {
  if (nodeOf(array)) throw new TypeError("the tensor requires a gradient; use detach().numpy()");
  if (array.device === "gpu") throw new TypeError("the tensor is on the GPU; use await t.cpu() first");
  return np.asarray(array);
});

export const t = method("t", [], (array) => requireDimensions(array, 0, 2).T);

export const view = method("view", ["shape"], (array, shape: number[]) => {
  const result = np.reshape(array, shape);
  if (result.storage === array.storage) return result;
  throw new RangeError(`these strides cannot be viewed as ${showShape(shape)}; use reshape, or contiguous first`);
});

export const flatten = method("flatten", ["startDim", "endDim"], (array, startDim: number, endDim: number) => {
  const { shape } = array;
  const [first, last] = [startDim, endDim].map((dim) => parseAxis(dim, Math.max(1, shape.length)));
  if (first > last) throw new RangeError(`startDim ${startDim} comes after endDim ${endDim}`);
  const joined = shape.slice(first, last + 1).reduce((a, b) => a * b, 1);
  return np.reshape(array, [...shape.slice(0, first), joined, ...shape.slice(last + 1)]);
});

export const expand = method("expand", ["sizes"], (array, sizes: number[]) => {
  const own = (length: number, i: number): number =>
    length === -1 ? (array.shape[i - sizes.length + array.ndim] ?? -1) : length;
  return np.broadcastTo(array, parseShape(sizes, -1).map(own));
});

export const repeat = method("repeat", ["counts"], (array, counts: number[]) => {
  if (counts.length < array.ndim)
    throw new RangeError(`${counts.length} counts are too few for shape ${showShape(array.shape)}`);
  return np.tile(array, counts);
});

/** Gives nothing if the array is so already. */
export const to = method("to", ["targets"], (array, targets: unknown[]) => {
  let [type, device]: [Type, string] = [array.type, array.device === "gpu" ? "cuda" : "cpu"];
  expect(targets.length > 0, "the target", "a dtype or a device", undefined);
  for (const target of targets.flatMap((each) => (isPlainObject(each) ? Object.values(each) : [each]))) {
    if (target === "cpu" || target === "cuda" || target === "cuda:0") device = target.slice(0, 4);
    else if (typeof target === "string" && /^(bool|u?int|b?float|complex)/.test(target)) type = parseDType(target);
    else throw new TypeError(`${describe(target)} is neither a dtype nor a device; the devices are "cpu" and "cuda"`);
  }
  if (device === "cpu" && array.device === "gpu") throw new TypeError("leaving the GPU takes time; use await t.cpu()");
  const toGpu = device === "cuda" && np.runtime().gpu;
  if (toGpu && type === INT64) {
    if (array.device === "cpu") checkFit(array, parseDType("int32"), true);
    type = parseDType("int32");
  }
  const result = convert(array, type);
  const moved = toGpu && result.device === "cpu" ? result.gpu() : result;
  return moved === array ? undefined : moved;
});

/** PyTorch lets dimension 0 or -1 name the element of a 0-d tensor. Gives `dims`, or `none` in that case. */
function dimsOf<Dims, None>(array: NdArray, dims: Dims, none: None): Dims | None {
  if (array.ndim > 0 || dims === undefined || dims === null) return dims;
  parseAxes(dims, 1);
  return none;
}

/** No dimensions, as `[]`, stand for all of them. */
function reducer<Result>(name: string, body: (array: NdArray, dim: never, keepdims: boolean) => Result) {
  return method(name, ["dim?", "keepdim?"], (array, dim: unknown, keepdim: unknown) => {
    const dims = Array.isArray(dim) && dim.length === 0 ? undefined : dimsOf(array, dim, undefined);
    return body(array, dims as never, flag(keepdim, "keepdim"));
  });
}

function normalizer(name: string, fn: typeof np.nn.softmax) {
  return method(name, ["dim?"], (array, dim: unknown) => fn(array, dimsOf(array, integer(dim, "dim"), undefined)));
}

export const softmax = normalizer("softmax", np.nn.softmax);
export const logSoftmax = normalizer("logSoftmax", np.nn.logSoftmax);

export const transpose = method("transpose", ["dim0", "dim1"], (array, dim0: number, dim1: number) => {
  const [first, second] = [dim0, dim1].map((dim) => dimsOf(array, dim, undefined));
  return array.ndim === 0 ? array.T : np.swapaxes(array, first as number, second as number);
});

/** A dimension that is longer than 1 stays. */
export const squeeze = method("squeeze", ["dim?"], (array, dim: unknown) => {
  if (dim === undefined) return np.squeeze(array);
  const dims = parseAxes(dimsOf(array, dim, []), array.ndim);
  return np.squeeze(
    array,
    dims.filter((each) => array.shape[each] === 1),
  );
});

export const sum = reducer("sum", (array, dim, keepdims) => {
  const total = np.sum(array, dim, { keepdims });
  return strong(array.type) === UINT64 ? total : asLong(total);
});
export const mean = reducer("mean", (array, dim, keepdims) => np.mean(array, dim, { keepdims }));
export const argmax = reducer("argmax", (array, dim, keepdims) => asLong(np.argmax(array, dim, keepdims)));
export const argmin = reducer("argmin", (array, dim, keepdims) => asLong(np.argmin(array, dim, keepdims)));

/** The gradient goes to the one element that the index names, even in a tie. */
function extreme(name: string, find: typeof np.argmax) {
  return reducer(name, (array, dim: number, keepdims) => {
    if (array.ndim === 0) return [np.copy(array), asLong(find(array))];
    const axis = parseAxis(dim, array.ndim);
    const indices = find(array, axis, true);
    return [np.takeAlongAxis(array, indices, axis), asLong(indices)].map((part) =>
      np.squeeze(part, keepdims ? [] : axis),
    );
  });
}

export const max = extreme("max", np.argmax);
export const min = extreme("min", np.argmin);

export const sort = method(
  "sort",
  ["dim?", "descending?", "*stable"],
  (array, dim: number | undefined, descending: unknown) => {
    const rows = np.atleast1d(array);
    const axis = parseAxis(dim ?? -1, rows.ndim);
    // Sorting the reverse and reading it backward keeps equal elements in order.
    const order = flag(descending, "descending")
      ? np.subtract(rows.shape[axis] - 1, np.flip(np.argsort(np.flip(rows, axis), axis), axis))
      : np.argsort(rows, axis);
    return [np.takeAlongAxis(rows, order, axis), asLong(order)].map((part) => np.reshape(part, array.shape));
  },
);

/** Bool, integer, float and complex, in that order. */
function kind(type: Type): number {
  return [type !== BOOL, isInexact(type), isComplex(type)].filter(Boolean).length;
}

/** A 0-d tensor beside one with dimensions can raise the result's kind, but not its width. */
function narrowed(operand: NdArray, beside: NdArray): NdArray {
  if (operand.ndim > 0 || beside.ndim === 0 || operand.weak) return operand;
  if (kind(operand.type) <= kind(beside.type)) return asType(operand, beside.type);
  return isInexact(beside.type) ? asType(operand, complexType(beside.type)) : operand;
}

/** Two operands, converted so that numlane's promotion gives PyTorch's dtype. */
function operands(array: NdArray, other: unknown): [NdArray, ArrayLike] {
  // A bool beside a whole number is an integer.
  if (typeof other === "number")
    return [array, Number.isSafeInteger(other) && array.type === BOOL ? BigInt(other) : other];
  const given = asArray(isWrapper(other) ? other[toNdArray]() : other);
  return given.type === array.type ? [array, given] : [narrowed(array, given), narrowed(given, array)];
}

type Combine = (array: NdArray, ...args: unknown[]) => NdArray;

export function binary(name: string, fn: (a: ArrayLike, b: ArrayLike) => NdArray): Combine {
  const names = name === "add" || name === "sub" ? ["other", "*alpha"] : ["other"];
  return method(name, names, (array, other: unknown, alpha: unknown) => {
    const [own, operand] = operands(array, other);
    return fn(own, alpha === undefined ? operand : np.multiply(operand, real(alpha, "alpha")));
  });
}

export const maximum = binary("max", np.maximum);
export const minimum = binary("min", np.minimum);

export const clamp = method("clamp", ["min?", "max?"], (array, low: unknown, high: unknown) => {
  if ((low ?? high ?? null) === null) throw new TypeError("give min, max or both");
  let own = array;
  const [min, max] = [low, high].map((given) => {
    if (given === undefined || given === null) return null;
    const [converted, bound] = operands(own, given);
    own = converted;
    return bound;
  });
  const clipped = np.clip(own, min, max);
  if (!nodeOf(own) || [min, max].some((bound) => bound instanceof np.NdArray)) return clipped;
  // An element on a bound shares its gradient with a tensor, but has none beside a number.
  const isInside = np.logicalAnd(np.greater(own, min ?? -Infinity), np.less(own, max ?? Infinity));
  return np.where(isInside, own, np.stopGradient(clipped));
});

/** The result may be wider than the receiver, and is then rounded once, but not of another kind. */
export function inPlace(name: string, combine: Combine): (array: NdArray, ...args: unknown[]) => void {
  return defineVariadic(name, ([array, ...args]: [NdArray, ...unknown[]]) => {
    const result = combine(array, ...args);
    if (kind(result.type) > kind(array.type)) {
      throw new TypeError(`the tensor is ${array.dtype}, which cannot hold a ${asTorchType(result).dtype} result`);
    }
    write(array, result, true);
  });
}

export const clamp_ = inPlace("clamp_", clamp);

export const indexFill_ = method(
  "indexFill_",
  ["dim", "index", "value"],
  (array, dim: number, index: ArrayLike, value: ArrayLike) => {
    const before = range(parseAxis(dim, Math.max(1, array.ndim))).map(() => ":");
    const positions = requireDimensions(asArray(index), 0, 1);
    expect(positions.type !== BOOL, "index", "integers", positions);
    requireDimensions(asArray(value), 0, 0);
    np.atleast1d(array).set(...before, positions, value);
  },
);

export const fill_ = method("fill_", ["value"], (array, value: ArrayLike) => array.fill(value));
export const zero_ = method("zero_", [], (array) => array.fill(0));
export const copy_ = method("copy_", ["source"], (array, source: ArrayLike) => array.set("...", source));

/** A 0-d tensor of integers indexes as its value does, and so gives a view. The GPU's cannot be read in time. */
function asInteger(item: unknown): unknown {
  const isOne = item instanceof np.NdArray && item.ndim === 0 && isInteger(item.type) && item.device === "cpu";
  return isOne ? item.item() : item;
}

/** An integer on every dimension gives a view, where NumPy copies. */
export const get = method("get", ["index"], (array, index: unknown[]) => {
  const { target } = resolveIndex(array, index.map(asInteger));
  return target instanceof Picking ? target.gather() : target;
});
