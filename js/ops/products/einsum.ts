// `einsum`: diagonals, broadcasting, and the order in which operands are contracted.

import { defineVariadic, storeOut, takeOptions } from "../../api/define.js";
import { type Casting, castAll } from "../../core/casting.js";
import { asArray } from "../../core/convert.js";
import type { DType } from "../../core/dtype.js";
import { Layout, product, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { copy } from "../../core/step.js";
import { isGiven } from "../../core/values.js";
import { reversed, view } from "../../core/views.js";
import { isFortran, type Order } from "../parameters/order.js";
import { contract, inOneType, inOrder, summed, type Term } from "./contraction.js";
import { parseSubscripts, type Sublist, withText } from "./subscripts.js";

/** A repeated label takes a diagonal. An axis of length 1 that is broadcast against another operand is dropped. */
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

/** One contraction. The terms at `pair` are removed from the list, and their product, labelled `kept`, is appended. */
interface Step {
  pair: [number, number];
  kept: number[];
  /** The number of multiplications. */
  work: number;
}

const without = <T>(list: readonly T[], pair: readonly number[]): T[] => list.filter((_, i) => !pair.includes(i));

/**
 * A greedy order. Each step contracts the pair that most reduces the total size, and ties go to the cheapest. Outer
 * products come last.
 */
function plan(given: readonly Term[], output: readonly number[], lengths: Map<number, number>): Step[] {
  const size = (labels: readonly number[]): number => product(labels.map((label) => lengths.get(label) as number));
  const steps: Step[] = [];
  for (let terms = given.map((term) => term.labels); terms.length > 1; ) {
    const options = terms.flatMap((a, i) =>
      terms.slice(i + 1).map((b, after) => {
        const pair: Step["pair"] = [i, i + 1 + after];
        const [needed, all] = [output.concat(...without(terms, pair)), [...new Set([...a, ...b])]];
        const kept = all.filter((label) => needed.includes(label));
        const isOuter = all.length === a.length + b.length;
        return { pair, kept, isOuter, growth: size(kept) - size(a) - size(b), work: size(all) };
      }),
    );
    const [best] = options.sort((x, y) => +x.isOuter - +y.isOuter || x.growth - y.growth || x.work - y.work);
    steps.push(best);
    terms = [...without(terms, best.pair), best.kept];
  }
  return steps;
}

function contractAll(terms: Term[], output: readonly number[], lengths: Map<number, number>): Term {
  if (terms.length < 3) return terms.length === 2 ? contract(terms[0], terms[1], output) : summed(terms[0], output);
  const run = (left: Term[], { pair, kept }: Step): Term[] => [
    ...without(left, pair),
    contract(left[pair[0]], left[pair[1]], kept),
  ];
  return plan(terms, output, lengths).reduce(run, terms)[0];
}

/** What `einsumPath` gives first: `"einsum_path"`, and then the positions of the operands that each step takes. */
export type EinsumPath = ["einsum_path", ...number[][]];

/** What `einsum` takes after its operands. The order of work is always chosen, so `optimize` changes nothing. */
export interface EinsumOptions {
  dtype?: DType;
  casting?: Casting;
  order?: Order;
  optimize?: boolean | string | readonly unknown[];
  out?: NdArray | null;
}

/** Subscripts and then the operands; or each operand followed by its sublist, and optionally the result's sublist. */
type Operands =
  | [subscripts: string, ...operands: ArrayLike[]]
  | [operand: ArrayLike, sublist: Sublist, ...rest: (ArrayLike | Sublist)[]];

const MOST_OPERANDS = 32;

function readOperands(args: readonly unknown[]) {
  const [text, operands] = withText(args);
  if (operands.length > MOST_OPERANDS)
    throw new RangeError(`${operands.length} operands is over the limit of ${MOST_OPERANDS}`);
  const arrays = operands.map((operand) => asArray(operand));
  const { inputs, output } = parseSubscripts(
    text,
    arrays.map((array) => array.ndim),
  );
  const lengths = lengthsOf(arrays, inputs);
  const termsOf = (factors: NdArray[]): Term[] => factors.map((array, i) => asTerm(array, inputs[i], lengths));
  return { arrays, output, lengths, termsOf };
}

/** Sums of products in Einstein's notation: `einsum("ij,jk->ik", a, b)`, or `einsum(a, [0, 1], b, [1, 2], [0, 2])`. */
export const einsum = defineVariadic("einsum", (args: Operands | [...Operands, options: EinsumOptions]) => {
  const [given, { dtype, casting, order, out }] = takeOptions(args, ["dtype", "casting", "order", "optimize", "out"]);
  const { arrays, output, lengths, termsOf } = readOperands(given);
  const factors = castAll(casting, arrays, dtype);
  const result = inOneType(factors, dtype, (each) => inOrder(contractAll(termsOf(each), output, lengths), output));
  if (isGiven(out)) return storeOut(out, result, false, casting);
  return isFortran(order) ? reversed(copy(reversed(result))) : result;
});

/** The order in which `einsum` contracts these operands, and a line for each step with its number of multiplications. */
export const einsumPath = defineVariadic(
  "einsumPath",
  (args: Operands | [...Operands, options: Pick<EinsumOptions, "optimize">]): [path: EinsumPath, report: string] => {
    const { arrays, output, lengths, termsOf } = readOperands(takeOptions(args, ["optimize"])[0]);
    const steps = plan(termsOf(arrays), output, lengths);
    const lines = steps.map(({ pair, work }) => `${showShape(pair)}: ${work} multiplications`);
    return [["einsum_path", ...(steps.length > 0 ? steps.map(({ pair }) => pair) : [[0]])], lines.join("\n")];
  },
);
