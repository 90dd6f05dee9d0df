// Linear systems, inverses and determinants.

import { define } from "../api/define.js";
import type { Rule } from "../autodiff/rule.js";
import { asArray } from "../core/convert.js";
import { inexactType, isComplex, realType, type Type } from "../core/dtype.js";
import { overSamples } from "../core/interceptor.js";
import { linkWithoutRule } from "../core/kernel-call.js";
import { multiplyMatrices } from "../core/kernels.js";
import { broadcastShapes, Layout, sameShape, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { holds } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { commonType } from "../core/signature.js";
import { filled } from "../core/step.js";
import { withRule, withRules } from "../core/tape.js";
import { arranged, broadcast, complexPart, view, withAxisAt } from "../core/views.js";
import { eye } from "../ops/creation/matrices.js";
import { multiply, negative } from "../ops/elementwise/arithmetic.js";
import { conjugated, timesI } from "../ops/elementwise/complex-parts.js";
import { where } from "../ops/indexing/selection.js";
import { adjoint, chain } from "./adjoints.js";
import { factor, type Result, sideOfSquare, sidesOf, singular, stackOf } from "./kernels.js";

const solveRule: Rule = (g, { position, values }) => {
  const [a, , x] = values as NdArray[];
  const forSides = solveMatrices(adjoint(a), g, x.type);
  return position === 1 ? forSides : negative(multiplyMatrices(forSides, adjoint(x)));
};

export function solveMatrices(a: NdArray, b: NdArray, type: Type): NdArray {
  const [n, [rows, k]] = [sideOfSquare(a), sidesOf(b)];
  if (rows !== n) throw new RangeError(`a matrix of shape ${showShape(a.shape)} needs ${n} rows in b, not ${rows}`);
  const run = ([matrices, sides]: NdArray[]): NdArray[] => {
    const stack = broadcastShapes(stackOf(matrices), stackOf(sides));
    const shared = matrices.size === n * n;
    const spread = (m: NdArray): NdArray =>
      sameShape(stackOf(m), stack) ? m : broadcast(m, [...stack, ...sidesOf(m)]);
    return factor(
      "solve",
      type,
      [shared ? matrices : spread(matrices), spread(sides)],
      [n, k, +shared],
      [[[n, k], type]],
    );
  };
  return withRule(solveRule, [a, b], () => overSamples([a, b], run)[0]);
}

/** The `x` for which `a @ x` is `b`. `b` is a vector only if it has one dimension. A singular `a` throws. */
export const solve = define("solve", ["a", "b"], (a: ArrayLike, b: ArrayLike) => {
  const [matrix, sides] = [asArray(a), asArray(b)];
  const type = inexactType(commonType([matrix.type, sides.type]));
  if (sides.ndim !== 1) return solveMatrices(matrix, sides, type);
  const x = solveMatrices(matrix, arranged(sides, [0, -1]), type);
  return view(x, Layout.of(x.layout.shape.slice(0, -1)));
});

const inverseRule: Rule = (g, { values }) => {
  const turned = adjoint(values[1] as NdArray);
  return negative(chain(turned, g, turned));
};

/** If `lenient`, a singular matrix gives infinities. */
export function inverse(a: NdArray, lenient = false): NdArray {
  const [n, type] = [sideOfSquare(a), inexactType(a.type)];
  return withRule(inverseRule, [a], () => factor("invert", type, [a], [n, +lenient], [[[n, n], type]])[0]);
}

/** The inverse of each matrix. A singular one throws. */
export const inv = define("inv", ["a"], (a: ArrayLike) => inverse(asArray(a)));

const logarithmRule: Rule = (g, { values }) =>
  multiply(withAxisAt(withAxisAt(g, g.ndim), g.ndim), adjoint(inverse(values[0] as NdArray)));

/** The gradient is the cofactor matrix. It usually comes from the inverse, but for a singular matrix from the SVD. */
const determinantRule: Rule = (g, context) => {
  const [a, value] = context.values as NdArray[];
  if (holds(value)) return logarithmRule(multiply(g, conjugated(value)), context);
  const [u, s, vh] = singular(a, "full");
  linkWithoutRule("the slope of det at a singular matrix", [a], [u, s, vh]);
  const others = reduce("prod", where(eye(sideOfSquare(a)), 1, withAxisAt(s, g.ndim)), -1);
  const factors = multiply(others, withAxisAt(multiply(g, conjugated(multiply(det(u), det(vh)))), g.ndim));
  return multiplyMatrices(multiply(u, withAxisAt(factors, g.ndim)), vh);
};

/** The determinant of each matrix. */
export const det = define("det", ["a"], (a: ArrayLike): NdArray => {
  const array = asArray(a);
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  if (n === 0) return filled(Layout.of(stackOf(array)), 1, type);
  return withRule(determinantRule, [array], () => factor("determinant", type, [array], [n], [[[], type]])[0]);
});

/** The sign of a complex determinant is `exp(i * imag(log(det)))`, so it has a gradient. */
const signRule: Rule = (g, context) =>
  logarithmRule(timesI(complexPart(multiply(g, conjugated(context.values[1] as NdArray)), 1)), context);

/** The determinant's sign and the logarithm of its magnitude, which does not overflow. */
export const slogdet = define("slogdet", ["a"], (a: ArrayLike): [sign: NdArray, logabsdet: NdArray] => {
  const array = asArray(a);
  const [n, type] = [sideOfSquare(array), inexactType(array.type)];
  if (n === 0) return [det(array), filled(Layout.of(stackOf(array)), 0, realType(type))];
  const results: Result[] = [
    [[], type],
    [[], realType(type)],
  ];
  const [sign, logarithm] = withRules([isComplex(type) && signRule, logarithmRule], [array], () =>
    factor("log_determinant", type, [array], [n], results),
  );
  return [sign, logarithm];
});
