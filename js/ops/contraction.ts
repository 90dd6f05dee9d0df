// Sums of products over named axes, done as matrix products.

import { define, defineVariadic, storeOut, takeOptions } from "../api/define.js";
import { asArray } from "../core/convert.js";
import { BOOL, type DType, typeOr } from "../core/dtype.js";
import { multiplyMatrices, reduce } from "../core/kernels.js";
import { Layout, parseAxes, product, range, showShape } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { commonType } from "../core/signature.js";
import { convert } from "../core/step.js";
import { expect, integer, integers } from "../core/values.js";
import { arranged, reshaped, view } from "../core/views.js";
import { multiply } from "./arithmetic.js";
import { promoted } from "./floats.js";
import { parseSubscripts } from "./subscripts.js";
import { withoutWrapping } from "./unwrapped.js";

/** An array with a label for each axis. No label repeats, and one means the same length wherever it stands. */
interface Term {
  array: NdArray;
  labels: readonly number[];
}

/** A view with the axes in the order of `labels`, of length 1 for those that the term lacks. */
const inOrder = (term: Term, labels: readonly number[]): NdArray =>
  arranged(
    term.array,
    labels.map((label) => term.labels.indexOf(label)),
  );

function summed(term: Term, needed: readonly number[]): Term {
  const axes = range(term.labels.length).filter((axis) => !needed.includes(term.labels[axis]));
  if (axes.length === 0) return term;
  const { type } = term.array;
  const array = convert(reduce(type === BOOL ? "any" : "sum", term.array, axes), type);
  return { array, labels: term.labels.filter((label) => needed.includes(label)) };
}

/** Multiplies two terms of one type, and sums over the labels that are not `needed`. */
function contract(first: Term, second: Term, needed: readonly number[]): Term {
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
function inOneType(arrays: readonly NdArray[], dtype: unknown, body: (arrays: NdArray[]) => NdArray): NdArray {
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
  (a: ArrayLike, b: ArrayLike, axes?: TensordotAxes) => {
    const [x, y] = [asArray(a), asArray(b)];
    expect(!Array.isArray(axes) || axes.length === 2, "axes", "a count or a pair", axes);
    const count = Array.isArray(axes) ? 0 : integer(axes ?? 2, "axes", 0);
    if (count > Math.min(x.ndim, y.ndim))
      throw new RangeError(`shapes ${showShape(x.shape)} and ${showShape(y.shape)} do not have ${count} axes each`);
    const named: readonly unknown[] = Array.isArray(axes) ? axes : [range(count).map((i) => i - count), range(count)];
    const [left, right] = [x, y].map((array, i) => parseAxes(integers(named[i], "axis"), array.ndim));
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
