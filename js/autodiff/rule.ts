import { isComplex } from "../core/dtype.js";
import { type Layout, range, sameShape } from "../core/layout.js";
import type { NdArray, Operand } from "../core/ndarray.js";
import { reduce } from "../core/reduce.js";
import type { TapeNode } from "../core/tape-node.js";
import { reshaped } from "../core/views.js";
import { conjugated } from "../ops/elementwise/complex-parts.js";

/** What a rule is given, besides the gradient of the result. Rules use public primitives, so they can be recorded too. */
export interface Context {
  /** Which operand's gradient is wanted. The rule may return it in the result's shape, and in any inexact dtype. */
  position: number;
  input: TapeNode;
  node: TapeNode;
  /** What was saved: the operands, unless the primitive names others, and last the result. */
  values: readonly Operand[];
}

/**
 * As in PyTorch, the gradient for `x + iy` is that for `x`, plus `i` times that for `y`. A real operand gets the real
 * part of what the rule returns.
 */
export type Rule = (gradient: NdArray, context: Context) => NdArray;

/** Extends a real rule to complex numbers, where the gradient is multiplied by the conjugate of the derivative. */
export function holomorphic(rule: Rule): Rule {
  return (g, context) => (isComplex(g.type) ? conjugated(rule(conjugated(g), context)) : rule(g, context));
}

/** Sums over the axes that broadcasting `layout` added or stretched. */
export function unbroadcast(gradient: NdArray, { shape }: Layout): NdArray {
  if (sameShape(gradient.layout.shape, shape)) return gradient;
  const added = gradient.ndim - shape.length;
  const axes = range(gradient.ndim).filter(
    (axis) => gradient.layout.shape[axis] !== 1 && (shape[axis - added] ?? 1) === 1,
  );
  return reshaped(axes.length > 0 ? reduce("sum", gradient, axes) : gradient, shape);
}
