// Choosing and shuffling. Kernels draw positions, and the core's gather does the rest.

import { define } from "../api/define.js";
import { asUser } from "../core/call-depth.js";
import { asArray } from "../core/convert.js";
import { FLOAT64, INT32, isHalf, itemSize, type TypedArray, typeOfTypedArray } from "../core/dtype.js";
import { Layout, parseAxis, parseShape, range, sameShape, showShape } from "../core/layout.js";
import { checkCount, MOST_LISTED } from "../core/list-limits.js";
import { type ArrayLike, asNumbers, live, NdArray } from "../core/ndarray.js";
import { pickAlong } from "../core/picking.js";
import { borrow, onlyItem } from "../core/read.js";
import { reduce } from "../core/reduce.js";
import { contiguous, copy } from "../core/step.js";
import { expect, flag, integer } from "../core/values.js";
import { arranged, detached, raveled, view } from "../core/views.js";
import { write } from "../core/write.js";
import { drawIntegers } from "./integers.js";
import { realArray, resultLayout, type Size } from "./parameters.js";
import type { Stream } from "./stream.js";

/** Draws positions with `draw`, and gathers them from `source`. If `source` is a count, returns the positions. */
function pick(source: unknown, axis: unknown, draw: (population: number) => NdArray): NdArray {
  const array = typeof source === "number" ? undefined : asArray(source);
  if (!array?.ndim) return asNumbers(draw(parseShape(integer(array ?? source, "the population", 0))[0]));
  const along = parseAxis(axis ?? 0, array.ndim);
  return pickAlong(array, draw(array.layout.shape[along]), along).gather();
}

/** The positions from 0 up to `count`, shuffled within each run of `length`. */
function shuffledPositions(stream: Stream, count: number, length = count): NdArray {
  return stream.rewound().draw({ kernel: "permutation", layout: Layout.of([count]), type: INT32, settings: [length] });
}

export const permutation = define(
  "permutation",
  ["generator", "x", "axis?"],
  (stream: Stream, x: ArrayLike, axis?: number) => pick(x, axis, (count) => shuffledPositions(stream, count)),
);

/** Shuffles each run of `length` elements, in C order. */
function shuffledRuns(stream: Stream, array: NdArray, length: number): NdArray {
  const flat = pickAlong(raveled(array), shuffledPositions(stream, array.size, length), 0).gather();
  return view(flat, array.layout.contiguous);
}

export const permuted = define(
  "permuted",
  ["generator", "x", "*axis", "*out"],
  (stream: Stream, x: ArrayLike, axis?: number | null) => {
    const array = asArray(x);
    expect(array.ndim > 0, "x", "an array with an axis", x);
    if (axis === undefined || axis === null) return shuffledRuns(stream, array, array.size);
    const along = parseAxis(axis, array.ndim);
    const order = [...range(array.ndim).filter((each) => each !== along), along];
    const lines = shuffledRuns(stream, arranged(array, order), array.layout.shape[along]);
    if (along === array.ndim - 1) return lines;
    return copy(
      arranged(
        lines,
        range(array.ndim).map((each) => order.indexOf(each)),
      ),
    );
  },
);

function shuffleList(stream: Stream, list: unknown[] | TypedArray, axis: unknown): void {
  if ((axis ?? 0) !== 0) throw new TypeError("only an NdArray can be shuffled along another axis");
  expect(!Array.isArray(list) || !Object.isFrozen(list), "x", "a list that can be changed", list);
  if (Array.isArray(list)) checkCount(list.length, "items", MOST_LISTED);
  const order = borrow(shuffledPositions(stream, list.length)).slice() as Int32Array;
  asUser(() => {
    // A Node Buffer's own `slice` does not copy.
    const before = Array.isArray(list) ? list.slice() : (Uint8Array.prototype.slice.call(list) as TypedArray);
    for (let i = 0; i < order.length; i++) (list as unknown[])[i] = before[order[i]];
  });
}

export const shuffle = define(
  "shuffle",
  ["generator", "x", "axis?"],
  (stream: Stream, x: ArrayLike | unknown[], axis?: number): void => {
    if (Array.isArray(x) || (ArrayBuffer.isView(x) && typeOfTypedArray(x) !== undefined)) {
      shuffleList(stream, x, axis);
      return;
    }
    expect(x instanceof NdArray, "x", "an array or a list", x);
    parseAxis(axis ?? 0, live(x).ndim);
    write(x, permutation(stream, x, axis as number));
  },
  { takesWrappers: true },
);

function weightedPositions(stream: Stream, p: NdArray, population: number, layout: Layout, replace: boolean): NdArray {
  if (!sameShape(p.layout.shape, [population])) {
    throw new RangeError(`p must have shape [${population}], as the population does, not ${showShape(p.shape)}`);
  }
  const weights = contiguous(detached(p), FLOAT64);
  // The square root of the dtype's epsilon.
  const tolerance = isHalf(p.type) ? 2 ** -5 : itemSize(p.type) === 4 ? 2 ** -11.5 : 2 ** -26;
  const explain = (fault: number): string =>
    [
      "p must not hold NaN or a negative number",
      `p must sum to 1, not ${onlyItem(reduce("sum", weights))}; divide it by its sum`,
      `fewer than ${layout.size} values of p are positive, so that many cannot be chosen without replacement`,
    ][fault];
  const settings = [tolerance, Number(replace)];
  return stream.rewound().draw({ kernel: "weighted", layout, type: INT32, parameters: [weights], settings, explain });
}

export const choice = define(
  "choice",
  ["generator", "a", "size?", "replace?", "p?", "axis?", "shuffle?"],
  (stream: Stream, a: ArrayLike, size?: Size, replace?: boolean, p?: ArrayLike | null, axis?: number, mix?: boolean) =>
    pick(a, axis, (population) => {
      const layout = resultLayout(size);
      const replaces = flag(replace, "replace", true);
      const settings = [population, Number(flag(mix, "shuffle", true))];
      if (layout.size > population && (population === 0 || !replaces)) {
        throw new RangeError(
          `cannot choose ${layout.size} from ${population}${replaces ? "" : " without replacement"}`,
        );
      }
      if (p !== undefined && p !== null)
        return weightedPositions(stream, realArray(p, "p"), population, layout, replaces);
      if (replaces) return drawIntegers(stream, [0, population], size, INT32, false);
      return stream.rewound().draw({ kernel: "distinct", layout, type: INT32, settings });
    }),
);
