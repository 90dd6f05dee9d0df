// The gradients of reductions, scans and matrix products.

import { join } from "../core/assemble.js";
import { multiplyMatrices } from "../core/kernels.js";
import { Layout, range, replaced } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { reduce, scan } from "../core/reduce.js";
import { convert, filledBeside } from "../core/step.js";
import { arranged, broadcast, reshaped, sliced } from "../core/views.js";
import { add, divide, divideNoNan, multiply, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, isnan, logicalOr } from "../ops/elementwise/logic.js";
import { flip, matrixTranspose } from "../ops/shapes/shape.js";
import { type Context, holomorphic, type Rule } from "./rule.js";

/** Unpacks a reduction's context. `spread` restores the reduced axes, at length 1. */
function parts({ input, node, values }: Context) {
  const { axes, ddof } = node.detail as { axes: number[]; ddof: number };
  const { shape } = input.layout;
  const spread = (array: NdArray): NdArray =>
    reshaped(
      array,
      shape.map((length, axis) => (axes.includes(axis) ? 1 : length)),
    );
  const count = axes.reduce((total, axis) => total * shape[axis], 1);
  return { axes, shape, spread, count, freedom: count - ddof, x: values[0] as NdArray, y: values[1] as NdArray };
}

/** Elements that tie for the extreme share its gradient. */
const extreme: Rule = (g, context) => {
  const { axes, spread, x, y } = parts(context);
  const hits = convert(logicalOr(equal(x, spread(y)), isnan(x)), g.type);
  return multiply(hits, divide(spread(g), reduce("sum", hits, axes, true)));
};

function variance(g: NdArray, context: Context): NdArray {
  const { axes, spread, freedom, x } = parts(context);
  return multiply(subtract(x, reduce("mean", x, axes, true)), multiply(spread(g), 2 / freedom));
}

/** Moves elements `by` places along `axis`, toward its end if positive, and fills the gap. */
function shifted(array: NdArray, axis: number, by: number, fill: number): NdArray {
  const length = array.layout.shape[axis];
  const count = Math.min(Math.abs(by), length);
  const gap = filledBeside(array, Layout.of(replaced(array.layout.shape, axis, count)), fill, array.type);
  const rest = sliced(array, axis, by > 0 ? 0 : count, length - count);
  return join(by > 0 ? [gap, rest] : [rest, gap], axis);
}

/** Each element's slope is the product of those before and after it. Dividing the total would fail on a zero. */
const product: Rule = (g, context) => {
  const { axes, shape, spread, count, x } = parts(context);
  const kept = range(shape.length).filter((axis) => !axes.includes(axis));
  const order = [...kept, ...axes];
  const rows = reshaped(arranged(x, order), [...kept.map((axis) => shape[axis]), count]);
  const before = (values: NdArray): NdArray => shifted(scan("prod", values, kept.length), kept.length, 1, 1);
  const others = multiply(before(rows), flip(before(flip(rows, -1)), -1));
  const restored = arranged(
    reshaped(
      others,
      order.map((axis) => shape[axis]),
    ),
    range(shape.length).map((axis) => order.indexOf(axis)),
  );
  return multiply(restored, spread(g));
};

/** Solves `h[i] = g[i] + x[i + 1] * h[i + 1]` by recursive doubling, which also avoids division. */
const runningProduct: Rule = (g, { node, values }) => {
  const [axis, x, y] = [node.detail as number, values[0] as NdArray, values[1] as NdArray];
  let [total, factor] = [g, shifted(x, axis, -1, 0)];
  for (let reach = 1; reach < x.layout.shape[axis]; reach *= 2) {
    total = add(total, multiply(factor, shifted(total, axis, -reach, 0)));
    factor = multiply(factor, shifted(factor, axis, -reach, 0));
  }
  return multiply(total, shifted(y, axis, 1, 1));
};

const matmul: Rule = (g, { position, values }) => {
  const [a, b] = values as NdArray[];
  if (position === 0) return multiplyMatrices(g, matrixTranspose(b));
  if (b.ndim > 2) return multiplyMatrices(matrixTranspose(a), g);
  // For a batch times one weight matrix, do a single product instead of summing one for each item.
  const rows = a.layout.shape.slice(0, -1).reduce((x, y) => x * y);
  return multiplyMatrices(matrixTranspose(reshaped(a, [rows, b.shape[0]])), reshaped(g, [rows, b.shape[1]]));
};

export const REDUCTION_RULES: Record<string, Rule> = {
  sum: (g, context) => broadcast(parts(context).spread(g), context.input.layout.shape),
  mean: (g, context) => {
    const { shape, spread, count } = parts(context);
    return broadcast(spread(divide(g, count)), shape);
  },
  prod: holomorphic(product),
  max: extreme,
  min: extreme,
  var: variance,
  std: (g, context) => variance(divideNoNan(g, multiply(context.values[1], 2)), context),
  cumsum: (g, { node }) =>
    flip(scan("sum", flip(g, node.detail as number), node.detail as number), node.detail as number),
  cumprod: holomorphic(runningProduct),
  matmul: holomorphic(matmul),
};
