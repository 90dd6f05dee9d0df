// Sums of products over named axes, done as matrix products.

import { define } from "../../api/define.js";
import { itemOf } from "../../core/call-depth.js";
import { asArray, asArrays } from "../../core/convert.js";
import { BOOL, typeOr } from "../../core/dtype.js";
import { multiplyMatrices } from "../../core/kernels.js";
import { Layout, parseAxes, product, range, showShape } from "../../core/layout.js";
import { type ArrayLike, NdArray } from "../../core/ndarray.js";
import { withoutWrapping } from "../../core/numbers.js";
import { reduce } from "../../core/reduce.js";
import { commonType } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { expect, integer, integers } from "../../core/values.js";
import { arranged, reshaped, view } from "../../core/views.js";
import { multiply } from "../elementwise/arithmetic.js";
import { promoted } from "../parameters/floats.js";

/** An array with a label for each axis. Its labels are distinct, and a label has the same length in every term. */
export interface Term {
  array: NdArray;
  labels: readonly number[];
}

/** A view with the axes in the order of `labels`, of length 1 for those that the term lacks. */
export const inOrder = (term: Term, labels: readonly number[]): NdArray =>
  arranged(
    term.array,
    labels.map((label) => term.labels.indexOf(label)),
  );

export function summed(term: Term, needed: readonly number[]): Term {
  const axes = range(term.labels.length).filter((axis) => !needed.includes(term.labels[axis]));
  if (axes.length === 0) return term;
  const { type } = term.array;
  const array = convert(reduce(type === BOOL ? "any" : "sum", term.array, axes), type);
  return { array, labels: term.labels.filter((label) => needed.includes(label)) };
}

/** Multiplies two terms of one type, and sums over the labels that are not `needed`. */
export function contract(first: Term, second: Term, needed: readonly number[]): Term {
  const [a, b] = [summed(first, [...needed, ...second.labels]), summed(second, [...needed, ...first.labels])];
  const shared = a.labels.filter((label) => b.labels.includes(label));
  const [batch, inner] = [true, false].map((kept) => shared.filter((label) => needed.includes(label) === kept));
  const [rows, columns] = [a, b].map(({ labels }) => labels.filter((label) => !shared.includes(label)));
  const labels = [...batch, ...rows, ...columns];
  if (inner.length === 0 || (batch.length > 0 && rows.length + columns.length === 0)) {
    const all = [...labels, ...inner];
    return summed({ array: multiply(inOrder(a, all), inOrder(b, all)), labels: all }, labels);
  }
  const lengths = (term: Term, some: number[]): number[] =>
    some.map((label) => term.array.layout.shape[term.labels.indexOf(label)]);
  const matrices = (term: Term, down: number[], across: number[]): NdArray => {
    const ordered = inOrder(term, [...batch, ...down, ...across]);
    if (down.length === 1 && across.length === 1) return ordered;
    return reshaped(ordered, [...lengths(term, batch), product(lengths(term, down)), product(lengths(term, across))]);
  };
  const result = multiplyMatrices(matrices(a, rows, inner), matrices(b, inner, columns), a.array.type);
  return { array: view(result, Layout.of([...lengths(a, [...batch, ...rows]), ...lengths(b, columns)])), labels };
}

/** Runs `body` on the arrays in their common type, or in `dtype`. */
export function inOneType(arrays: readonly NdArray[], dtype: unknown, body: (arrays: NdArray[]) => NdArray): NdArray {
  const common = typeOr(dtype, commonType(arrays.map((array) => array.argument)));
  return withoutWrapping(arrays, common, (type) => body(arrays.map((array) => promoted(array, type))));
}

/** How many axes to sum over, the last of `a` and the first of `b`; or which axes of each. */
export type TensordotAxes =
  number | readonly [number | readonly number[], number | readonly number[]] | readonly (number | readonly number[])[];

/** The sum of products over `axes`, 2 by default. The other axes of `a` come first in the result. */
export const tensordot = define(
  "tensordot",
  ["a", "b", "axes?"],
  (a: ArrayLike, b: ArrayLike, given?: TensordotAxes) => {
    const axes = given instanceof NdArray && given.ndim > 0 ? asArrays(given, "axes") : given;
    const [x, y] = [asArray(a), asArray(b)];
    expect(!Array.isArray(axes) || axes.length === 2, "axes", "a count or a pair", axes);
    const count = Array.isArray(axes) ? 0 : integer(axes ?? 2, "axes", 0);
    if (count > Math.min(x.ndim, y.ndim))
      throw new RangeError(`shapes ${showShape(x.shape)} and ${showShape(y.shape)} do not have ${count} axes each`);
    const named: readonly unknown[] = Array.isArray(axes) ? axes : [range(count).map((i) => i - count), range(count)];
    const [left, right] = [x, y].map((array, i) => parseAxes(integers(itemOf(named, i), "axis"), array.ndim));
    if (left.length !== right.length || left.some((axis, i) => x.shape[axis] !== y.shape[right[i]])) {
      throw new RangeError(
        `axes ${showShape(left)} of ${showShape(x.shape)} do not match axes ${showShape(right)} of ${showShape(y.shape)}`,
      );
    }
    const labels = range(y.ndim).map((axis) => left[right.indexOf(axis)] ?? x.ndim + axis);
    const needed = range(x.ndim + y.ndim).filter((label) => !left.includes(label));
    return inOneType(
      [x, y],
      undefined,
      ([p, q]) => contract({ array: p, labels: range(p.ndim) }, { array: q, labels }, needed).array,
    );
  },
);
