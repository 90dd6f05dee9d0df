// The functions that have no method, or whose method has another signature.

import { define } from "../api/define.js";
import type { AnyFunction } from "../api/dispatch.js";
import { asArray, asArrays } from "../core/convert.js";
import { FLOAT32, isInexact, itemSize } from "../core/dtype.js";
import { sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { keepingDType } from "../core/numbers.js";
import { choice, expect, flag, isPlainObject, mapList, real } from "../core/values.js";
import { requireDimensions } from "../core/views.js";
import * as np from "../numlane.js";
import { ofVectors } from "../ops/statistics/vector-norms.js";
import { asMask, withDimensions } from "./arguments.js";
import { inTorchWords, unwrap } from "./calls.js";
import { asLines } from "./dims.js";
import { operation, withName, wrapAll } from "./operation.js";
import { asLong, kind, operands } from "./promotion.js";
import { type Other, Tensor } from "./tensor.js";

/** A function whose first argument is a list of tensors. */
function ofList(name: string, names: readonly string[], body: (arrays: NdArray[], ...rest: never[]) => unknown) {
  const run = (tensors: unknown, ...rest: never[]): unknown => {
    expect(Array.isArray(tensors), "tensors", "a list", tensors);
    return body(asArrays(mapList(tensors, unwrap), "tensors"), ...rest);
  };
  const call: AnyFunction = define(name, ["tensors", ...names], run, { takesWrappers: true, reword: inTorchWords });
  return withName((...args: unknown[]) => wrapAll(call(...args)), name);
}

type Joiner = (tensors: readonly Other[], dim?: number | { dim?: number }) => Tensor;

/** As in PyTorch, an empty vector can be joined with tensors of any shape, so that a loop can start from one. */
function concatenated(arrays: NdArray[], dim?: number): NdArray {
  const isEmptyVector = (array: NdArray): boolean => array.ndim === 1 && array.size === 0;
  const isMixed = arrays.some(isEmptyVector) && arrays.some((array) => array.ndim > 1);
  return np.concatenate(isMixed ? arrays.filter((array) => !isEmptyVector(array)) : arrays, dim ?? 0);
}

/** Joins tensors along an existing dimension, the first by default. */
export const cat = ofList("cat", ["dim?"], concatenated) as Joiner;
/** The same as `cat`. */
export const concat = ofList("concat", ["dim?"], concatenated) as Joiner;
/** Joins tensors of one shape along a new dimension, the first by default. */
export const stack = ofList("stack", ["dim?"], (arrays, dim?: number) => np.stack(arrays, dim ?? 0)) as Joiner;
/** Joins vectors end to end, and other tensors along their second dimension. */
export const hstack = ofList("hstack", [], (arrays) => np.hstack(arrays)) as (tensors: readonly Other[]) => Tensor;
/** Joins tensors along their first dimension, with vectors as rows. */
export const vstack = ofList("vstack", [], (arrays) => np.vstack(arrays)) as (tensors: readonly Other[]) => Tensor;

/** Tensors given separately or as one list. */
const listed = (tensors: unknown[]): unknown =>
  tensors.length === 1 && Array.isArray(tensors[0]) ? tensors[0] : tensors;

const contract = ofList("einsum", ["equation"], (arrays, equation: string) => {
  expect(typeof equation === "string", "equation", "a string", equation);
  return keepingDType(() => np.einsum(equation, ...arrays));
});

/** Sums of products in Einstein's notation, such as `einsum("bij,bjk->bik", a, b)`. */
export function einsum(equation: string, ...tensors: Tensor[] | [readonly Tensor[]]): Tensor {
  return contract(listed(tensors), equation) as Tensor;
}

const INDEXINGS = ["ij", "xy"] as const;

const grids = ofList("meshgrid", ["*indexing"], (arrays, indexing?: string) => {
  const vectors = arrays.map((array) => requireDimensions(array, 0, 1));
  return np.meshgrid(...vectors, { indexing: INDEXINGS[choice(indexing, "indexing", INDEXINGS)], copy: false });
});

type Vectors = Tensor[] | [readonly Tensor[]];

/** For each vector, a read-only view that repeats it over the grid of all of them. `indexing` is `"ij"` by default. */
export function meshgrid(...tensors: Vectors | [...Vectors, { indexing?: "ij" | "xy" }]): Tensor[] {
  const options = isPlainObject(tensors.at(-1)) ? tensors.pop() : {};
  return grids(listed(tensors), options) as Tensor[];
}

const choose = operation("where", ["x?", "other?"], (condition, input?: ArrayLike, other?: ArrayLike) => {
  if (input === undefined && other === undefined) return np.nonzero(asLines(condition)).map(asLong);
  if (input === undefined || other === undefined) throw new TypeError("give both input and other, or neither");
  return np.where(asMask(condition, "condition"), ...operands(input, other));
});

/** `input` where `condition` is true, and `other` elsewhere. With the condition alone, its `nonzero` as a list. */
export function where(condition: Tensor, input: Other, other: Other): Tensor;
export function where(condition: Tensor): Tensor[];
export function where(condition: Tensor, input?: Other, other?: Other): unknown {
  expect(condition instanceof Tensor, "where: condition", "a tensor", condition);
  return choose(condition, input, other);
}

/** Where the elements are among `testElements`, or with `invert` are not. */
export const isin = operation("isin", ["testElements", "*invert"], (array, testElements: ArrayLike, invert?: boolean) =>
  np.isin(array, testElements, { invert: flag(invert, "invert") }),
);

const SIDES = ["left", "right"] as const;

/** Where `values` would go in a sorted vector, or in each sorted row of the input. */
function placesIn(sorted: NdArray, values: NdArray, isRight: boolean): NdArray {
  if (requireDimensions(sorted, 1).ndim === 1) return asLong(np.searchsorted(sorted, values, SIDES[Number(isRight)]));
  if (!sameShape(sorted.shape.slice(0, -1), values.shape.slice(0, -1)))
    throw new RangeError(
      `shapes ${showShape(sorted.shape)} and ${showShape(values.shape)} must agree but for the last dim`,
    );
  const isAfter = (isRight ? np.less : np.lessEqual)(np.expandDims(values, -1), np.expandDims(sorted, -2));
  return asLong(np.countNonzero(np.logicalNot(isAfter), -1));
}

/** Where `values` would go in the input, which is sorted along its last dimension: before their equals, or after. */
export const searchsorted = operation(
  "searchsorted",
  ["values", "*right", "*side"],
  (array, values: ArrayLike, right?: boolean, side?: "left" | "right") =>
    placesIn(array, asArray(values), flag(right, "right") || choice(side, "side", SIDES) === 1),
);

/** The index of each element's bucket: that of the first of `boundaries` that is `>=` it, or with `right`, `>` it. */
export const bucketize = operation(
  "bucketize",
  ["boundaries", "*right"],
  (array, boundaries: ArrayLike, right?: boolean) =>
    placesIn(withDimensions(asArray(boundaries), "boundaries", 1), array, flag(right, "right")),
);

/** With more rows than this, Euclidean distances come from a matrix product, which is quicker but less exact. */
const FEW_ROWS = 25;

function euclideanDistances(a: NdArray, b: NdArray): NdArray {
  const lengths = np.add(np.sum(np.square(a), -1, null, true), np.sum(np.square(b), -1, null, true).mT);
  const squares = np.subtract(lengths, np.multiply(np.matmul(a, b.mT), 2));
  // The square root has an infinite derivative at 0, so zeros bypass it.
  const isZero = np.lessEqual(squares, 0);
  return np.where(isZero, 0, np.sqrt(np.where(isZero, 1, squares)));
}

/**
 * The distance in the `p`-norm, 2 by default, from each row of the input to each row of `x2`. With over 25 rows, small
 * Euclidean distances lose half their digits, as in PyTorch.
 */
export const cdist = operation("cdist", ["x2", "p?"], (array, x2: ArrayLike, p?: number) => {
  const [a, b, order] = [requireDimensions(array, 2), requireDimensions(asArray(x2), 2), real(p ?? 2, "p")];
  if (!(order >= 0)) throw new RangeError(`p must not be negative, but is ${order}`);
  if (!isInexact(a.type) || !isInexact(b.type))
    throw new TypeError(`both must hold floats, not ${a.dtype} and ${b.dtype}`);
  if (a.shape.at(-1) !== b.shape.at(-1))
    throw new RangeError(`the rows of shapes ${showShape(a.shape)} and ${showShape(b.shape)} differ in length`);
  const isLarge = [a, b].some((rows) => rows.shape[rows.ndim - 2] > FEW_ROWS);
  if (order === 2 && isLarge && itemSize(a.type) > 2) return euclideanDistances(a, b);
  return ofVectors(np.subtract(np.expandDims(a, -2), np.expandDims(b, -3)), order, -1, false);
});

/** Whether `value` is a `Tensor`. */
export function isTensor(value: unknown): value is Tensor {
  return value instanceof Tensor;
}

/** The number of elements. */
export const numel = operation("numel", [], (array) => array.size);

/** Whether the dtype is a real float. */
export const isFloatingPoint = operation("isFloatingPoint", [], (array) => kind(array.type) === kind(FLOAT32));
