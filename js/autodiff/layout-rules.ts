// The gradients of the primitives that move elements: joins and updated copies. Views and gathers are in patches.ts.

import type { Update } from "../core/device.js";
import { INT32 } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import type { Layout } from "../core/layout.js";
import type { NdArray } from "../core/ndarray.js";
import { convert, filledBeside } from "../core/step.js";
import { view } from "../core/views.js";
import { divide, multiply } from "../ops/elementwise/arithmetic.js";
import { timesI } from "../ops/elementwise/complex-parts.js";
import { equal } from "../ops/elementwise/logic.js";
import { get, type IndexItem } from "../ops/indexing/access.js";
import { At, mapIndex } from "../ops/indexing/at.js";
import { where } from "../ops/indexing/selection.js";
import { scatterRule } from "./patches.js";
import type { Rule } from "./rule.js";

/** The rules that give each operand a slice of the gradient. It is made contiguous once, for all the operands. */
export const NEED_CONTIGUOUS = new Set(["assemble", "scatter"]);

/** Assumes that no tracked piece is overwritten by a later one. */
const assembleRule: Rule = (g, { node, position }) => {
  const [part, offset] = (node.detail as [Layout, number][])[position];
  return view(g, part, g.offset + offset);
};

function updateRule(how: Update): Rule {
  return (g, context) => {
    const arrays = context.values.slice(2, -1);
    const index = mapIndex(context.node.detail as unknown[], () => arrays.shift()) as IndexItem[];
    const [array, value, result] = [context.values[0], context.values[1], context.values.at(-1)] as NdArray[];
    const picked = (from: NdArray): NdArray => get(from, ...index);
    if (how === "add") return context.position === 0 ? g : picked(g);
    if (how === "set") {
      if (context.position === 0) return new At(g, index).set(0);
      // If several values go to one place, only the last stays. To find which, write their positions and read them
      // back.
      const gradient = picked(g);
      const numbers = view(sequence(0, 1, gradient.size, INT32), gradient.layout.contiguous);
      const written = new At(filledBeside(g, g.layout.contiguous, 0, INT32), index).set(numbers);
      return where(equal(picked(written), numbers), gradient, 0);
    }
    const kept = convert(equal(array, result), g.type);
    const taken = convert(equal(convert(value, result.type), picked(result)), g.type);
    const share = divide(g, new At(kept, index).add(taken));
    return context.position === 0 ? multiply(share, kept) : multiply(picked(share), taken);
  };
}

export const LAYOUT_RULES: Record<string, Rule> = {
  identity: (g) => g,
  real: (g) => g,
  imag: timesI,
  scatter: scatterRule,
  assemble: assembleRule,
  "at.set": updateRule("set"),
  "at.add": updateRule("add"),
  "at.min": updateRule("min"),
  "at.max": updateRule("max"),
};
