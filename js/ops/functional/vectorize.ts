// Makes a function of numbers, or of a few axes, broadcast over arrays. As in callbacks.ts, it runs outside any call.

import { define } from "../../api/define.js";
import { extensible } from "../../api/dispatch.js";
import { asArray } from "../../core/convert.js";
import { type DType, isComplex, isInexact, parseDType } from "../../core/dtype.js";
import { broadcastShapes, product, range, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { describe, expect, integers, mapList } from "../../core/values.js";
import { asType, broadcast, pieces, raveled, requireDimensions, reshaped, sliceAt } from "../../core/views.js";
import { checkListable, toArray, toTypedArray } from "../conversion/reading.js";

/** What `vectorize` takes by name. */
export interface VectorizeOptions {
  /** The dtype of each result. By default, that of the values given back. */
  otypes?: readonly DType[];
  /** The positions of the arguments that are passed on as they are. */
  excluded?: readonly number[];
  /** The axes that the function takes and gives, as in `"(n),(n)->()"`. It is then called with arrays. */
  signature?: string;
}

/** The names of the last axes of each input and of each output. */
type Signature = readonly [inputs: string[][], outputs: string[][]];

const SIDE = /^\((\w+(,\w+)*)?\)(,\((\w+(,\w+)*)?\))*$/;

function parseSignature(text: unknown): Signature {
  expect(typeof text === "string", "signature", "a string", text);
  const sides = text.replaceAll(" ", "").split("->");
  if (sides.length !== 2 || !sides.every((side) => SIDE.test(side)))
    throw new RangeError(`${describe(text)} is not a signature such as "(n),(n)->()"`);
  const [inputs, outputs] = sides.map((side) => side.split("),").map((names): string[] => names.match(/\w+/g) ?? []));
  return [inputs, outputs];
}

const settingsOf = define(
  "vectorize",
  ["pyfunc", "*otypes", "*excluded", "*signature"],
  (fn: unknown, otypes?: readonly DType[], excluded?: readonly number[], signature?: string) => {
    expect(typeof fn === "function", "pyfunc", "a function", fn);
    expect(otypes === undefined || Array.isArray(otypes), "otypes", "a list of dtypes", otypes);
    return {
      types: otypes && mapList(otypes, parseDType),
      skipped: integers(excluded ?? [], "excluded", 0),
      axes: signature === undefined ? undefined : parseSignature(signature),
    };
  },
);

/** The shape that is looped over, and for each input the argument that the function gets in each iteration. */
interface Loop {
  shape: readonly number[];
  columns: { readonly [turn: number]: unknown }[];
}

/** Floats are read from a typed array, which is much quicker to fill than a list. */
function elementsOf(array: NdArray): Loop["columns"][number] {
  return isInexact(array.type) && !isComplex(array.type) ? toTypedArray(array) : (toArray(raveled(array)) as unknown[]);
}

const overElements = define("vectorize", ["inputs"], (inputs: unknown[]): Loop => {
  const arrays = inputs.map((input) => asArray(input));
  const shape = arrays.map((array) => array.shape).reduce(broadcastShapes, []);
  const spread = arrays.map((array) => broadcast(array, shape));
  spread.forEach(checkListable);
  return { shape, columns: spread.map(elementsOf) };
});

const overAxes = define("vectorize", ["inputs", "names"], (inputs: unknown[], names: string[][]): Loop => {
  if (inputs.length !== names.length)
    throw new TypeError(`the signature names ${names.length} inputs, not ${inputs.length}`);
  const arrays = inputs.map((input, i) => requireDimensions(asArray(input), names[i].length));
  const outer = arrays.map(({ shape }, i) => shape.slice(0, shape.length - names[i].length));
  const shape = outer.reduce<readonly number[]>(broadcastShapes, []);
  const turns = pieces(product(shape));
  if (turns.length === 0) throw new RangeError(`shape ${showShape(shape)} leaves nothing to call the function with`);
  const lengths = new Map<string, number>();
  const columns = arrays.map((array, i) => {
    const own = array.shape.slice(outer[i].length);
    for (const [axis, name] of names[i].entries()) {
      const known = lengths.get(name) ?? own[axis];
      if (known !== own[axis]) throw new RangeError(`"${name}" is both ${known} and ${own[axis]} long`);
      lengths.set(name, known);
    }
    const rows = reshaped(broadcast(array, [...shape, ...own]), [turns.length, ...own]);
    return turns.map((turn) => sliceAt(rows, 0, turn));
  });
  return { shape, columns };
});

const gathered = define(
  "vectorize",
  ["results", "shape", "ndim", "type?"],
  (results: unknown[], shape: readonly number[], ndim: number, type?: number) => {
    const all = requireDimensions(asArray(results), ndim + 1, ndim + 1);
    return reshaped(asType(all, type ?? all.type), [...shape, ...all.shape.slice(1)]);
  },
);

/** The forms of `vectorize`. */
export interface Vectorize {
  (pyfunc: (...args: never[]) => readonly ArrayLike[], options?: VectorizeOptions): (...args: unknown[]) => NdArray[];
  (pyfunc: (...args: never[]) => ArrayLike, options?: VectorizeOptions): (...args: unknown[]) => NdArray;
}

/**
 * A function that broadcasts its arguments and calls `pyfunc` with each set of elements, as JavaScript values. If
 * `pyfunc` gives a list, there is an array for each of its items.
 */
export const vectorize = extensible(function vectorize(
  fn: (...args: unknown[]) => unknown,
  options: VectorizeOptions = {},
) {
  const { types, skipped, axes } = settingsOf(fn, options);
  return (...args: unknown[]): NdArray | NdArray[] => {
    const places = [...args.keys()].filter((place) => !skipped.includes(place));
    const inputs = places.map((place) => args[place]);
    const { shape, columns } = axes ? overAxes(inputs, axes[0]) : overElements(inputs);
    const results: unknown[] = [];
    for (let turn = 0, turns = product(shape); turn < turns; turn++) {
      for (let i = 0; i < places.length; i++) args[places[i]] = columns[i][turn];
      results.push(fn(...args));
    }
    const count = axes?.[1].length ?? types?.length ?? (Array.isArray(results[0]) ? results[0].length : 1);
    const output = (values: unknown[], i: number): NdArray =>
      gathered(values, shape, axes?.[1][i].length ?? 0, types?.[i]);
    if (count === 1 && (axes || !Array.isArray(results[0]))) return output(results, 0);
    const odd = results.findIndex((result) => !Array.isArray(result) || result.length !== count);
    expect(odd < 0, "vectorize: each result", `a list of ${count}`, results[odd]);
    return range(count).map((i) =>
      output(
        results.map((result) => (result as unknown[])[i]),
        i,
      ),
    );
  };
}) as unknown as Vectorize;
