// Einstein's notation: its diagonals, its broadcasting, and the order in which operands are contracted.

import { defineVariadic, storeOut, takeOptions } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import type { DType } from "../../core/dtype.js";
import { Layout, product, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { expect } from "../../core/values.js";
import { view } from "../../core/views.js";
import { contract, inOneType, inOrder, summed, type Term } from "./contraction.js";
import { parseSubscripts } from "./subscripts.js";

/** A repeated label takes a diagonal. An axis of length 1 that others stretch is dropped. */
function asTerm(array: NdArray, given: readonly number[], lengths: Map<number, number>): Term {
  const { shape, strides } = array.layout;
  const labels = given.filter((label, axis) => given.indexOf(label) === axis && shape[axis] === lengths.get(label));
  if (labels.length === given.length) return { array, labels };
  const steps = labels.map((label) =>
    strides.reduce((sum, stride, axis) => sum + (given[axis] === label ? stride : 0), 0),
  );
  return {
    array: view(
      array,
      new Layout(
        labels.map((label) => lengths.get(label) as number),
        steps,
      ),
    ),
    labels,
  };
}

function lengthsOf(arrays: readonly NdArray[], inputs: readonly (readonly number[])[]): Map<number, number> {
  const lengths = new Map<number, number>();
  for (const [i, { layout }] of arrays.entries()) {
    for (const [axis, label] of inputs[i].entries()) {
      const [own, known] = [layout.shape[axis], lengths.get(label) ?? 1];
      if ((own !== known && own !== 1 && known !== 1) || own !== layout.shape[inputs[i].indexOf(label)]) {
        const name = label < 0 ? "..." : String.fromCharCode(label);
        throw new RangeError(
          `"${name}" is ${own} long in operand ${i}, of shape ${showShape(layout.shape)}, but not everywhere`,
        );
      }
      lengths.set(label, own === 1 ? known : own);
    }
  }
  return lengths;
}

/** Contracts, again and again, the pair whose product most shrinks what is left, and among those the cheapest. */
function contractAll(given: Term[], output: readonly number[], lengths: Map<number, number>): Term {
  const size = (labels: Iterable<number>): number => product([...labels].map((label) => lengths.get(label) as number));
  let terms = given;
  while (terms.length > 2) {
    const options = terms.flatMap((a, i) =>
      terms.slice(i + 1).map((b) => {
        const rest = terms.filter((term) => term !== a && term !== b);
        const [needed, all] = [output.concat(...rest.map((term) => term.labels)), new Set([...a.labels, ...b.labels])];
        const growth = size([...all].filter((label) => needed.includes(label))) - a.array.size - b.array.size;
        const isOuter = all.size === a.labels.length + b.labels.length;
        return { a, b, rest, needed, isOuter, growth, work: size(all) };
      }),
    );
    const [{ a, b, rest, needed }] = options.sort(
      (x, y) => +x.isOuter - +y.isOuter || x.growth - y.growth || x.work - y.work,
    );
    terms = [...rest, contract(a, b, needed)];
  }
  return terms.length === 2 ? contract(terms[0], terms[1], output) : summed(terms[0], output);
}

/** What `einsum` takes after its operands. The order of work is always chosen, so `optimize` changes nothing. */
export interface EinsumOptions {
  dtype?: DType;
  optimize?: boolean | string;
  out?: NdArray;
}

const MOST_OPERANDS = 32;

/** Sums of products in Einstein's notation, such as `einsum("ij,jk->ik", a, b)`. */
export const einsum = defineVariadic(
  "einsum",
  (
    args:
      | [subscripts: string, ...operands: ArrayLike[]]
      | [subscripts: string, ...operands: ArrayLike[], options: EinsumOptions],
  ) => {
    const [[subscripts, ...operands], { dtype, out }] = takeOptions(args, ["dtype", "optimize", "out"]);
    expect(typeof subscripts === "string", "subscripts", "a string", subscripts);
    if (operands.length > MOST_OPERANDS)
      throw new RangeError(`${operands.length} operands is over the limit of ${MOST_OPERANDS}`);
    const arrays = operands.map((operand) => asArray(operand));
    const { inputs, output } = parseSubscripts(
      subscripts,
      arrays.map((array) => array.ndim),
    );
    const lengths = lengthsOf(arrays, inputs);
    const result = inOneType(arrays, dtype, (factors) =>
      inOrder(
        contractAll(
          factors.map((array, i) => asTerm(array, inputs[i], lengths)),
          output,
          lengths,
        ),
        output,
      ),
    );
    return out === undefined ? result : storeOut(out, result, false);
  },
);
