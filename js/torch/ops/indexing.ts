// Reading and writing at indices along one dimension.

import { asArray } from "../../core/convert.js";
import { INT32, isHalf } from "../../core/dtype.js";
import { resolveIndex } from "../../core/indexing.js";
import { sequence } from "../../core/kernels.js";
import { range, replaced, sameShape, showShape } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import type { Picking } from "../../core/picking.js";
import { flag, isNothing, real } from "../../core/values.js";
import { requireDimensions, sliced } from "../../core/views.js";
import * as np from "../../numlane.js";
import { valueFor } from "../../ops/indexing/access.js";
import { onAxis } from "../../ops/parameters/axes.js";
import { asIndex, asMask, asValue } from "../arguments.js";
import { asLines, dimOf, shapedAs } from "../dims.js";
import { operation } from "../operation.js";
import { asLong } from "../promotion.js";
import type { Tensor } from "../tensor.js";

/** The leading slice of `array` that is as large as `index` in every dimension but `skipped`. */
function cornerFor(array: NdArray, name: string, index: NdArray, skipped?: number): NdArray {
  const [own, wanted] = [array.layout.shape, index.layout.shape];
  if (own.length !== wanted.length || wanted.some((length, axis) => axis !== skipped && length > own[axis])) {
    const apart = skipped === undefined ? "" : `, apart from dim ${skipped}`;
    throw new RangeError(
      `an index of shape ${showShape(wanted)} does not fit within ${name}'s ${showShape(own)}${apart}`,
    );
  }
  return wanted.reduce(
    (corner, length, axis) => (axis === skipped || length === own[axis] ? corner : sliced(corner, axis, 0, length)),
    array,
  );
}

/** Picks elements along `dim`. For `dim` 0, `out[i][j]` is `input[index[i][j]][j]`. */
export const gather = operation("gather", ["dim", "index"], (array, dim: number, index: ArrayLike) => {
  const [axis, given] = [dimOf(array, dim), asIndex(index)];
  const positions = asLines(given);
  return shapedAs(given, np.takeAlongAxis(cornerFor(asLines(array), "input", positions, axis), positions, axis));
});

/** As `gather`, but the input and `indices` broadcast. With no `dim`, both are flattened. */
export const takeAlongDim = operation(
  "takeAlongDim",
  ["indices", "dim?"],
  (array, indices: ArrayLike, dim?: number | null) =>
    isNothing(dim) ? np.take(array, np.ravel(asIndex(indices))) : np.takeAlongAxis(array, asIndex(indices), dim),
);

/** The elements at `index` in the flattened tensor. */
export const take = operation("take", ["index"], (array, index: ArrayLike) => np.take(array, asIndex(index)));

const asVector = (index: unknown): NdArray => asLines(requireDimensions(asIndex(index), 0, 1));

/** The slices at `index`, a vector, along `dim`. */
export const indexSelect = operation("indexSelect", ["dim", "index"], (array, dim: number, index: ArrayLike) =>
  shapedAs(array, np.take(asLines(array), asVector(index), dimOf(array, dim))),
);

/** A vector of the elements where `mask` is true. The two broadcast. */
export const maskedSelect = operation("maskedSelect", ["mask"], (array, mask: ArrayLike) => {
  const [values, chosen] = np.broadcastArrays(array, asMask(mask, "mask"));
  return np.extract(chosen, values);
});

/** The forms of `nonzero`. */
export interface Nonzero {
  (input: Tensor, options: { asTuple: true }): Tensor[];
  (input: Tensor, options?: { asTuple?: false }): Tensor;
}

/** The index of each nonzero element, as a row; or with `asTuple`, a vector for each dimension. */
export const nonzero = operation("nonzero", ["*asTuple"], (array, asTuple?: boolean) =>
  flag(asTuple, "asTuple") ? np.nonzero(asLines(array)).map(asLong) : asLong(np.argwhere(array)),
) as unknown as Nonzero;

/** An index that includes an index array, and the values to write there. */
type Change = [index: np.IndexItem[], values: ArrayLike];

/** Defines a function that returns a copy with some elements set or added to. In place, it touches only those. */
function scatterer<const Names extends readonly string[], Types extends unknown[]>(
  name: string,
  names: Names,
  how: "set" | "add",
  plan: (lines: NdArray, ...args: Types) => Change,
) {
  const copied = (array: NdArray, ...args: Types): NdArray => {
    const lines = asLines(array);
    const [index, values] = plan(lines, ...args);
    return shapedAs(array, lines.at(...index)[how](values));
  };
  const update = (array: NdArray, ...args: Types): boolean => {
    // 16-bit floats are added up in a wider copy.
    if (how === "add" && isHalf(array.type)) return false;
    const lines = asLines(array);
    const [index, values] = plan(lines, ...args);
    (resolveIndex(lines, index).target as Picking).scatter(how, valueFor(array, values));
    return true;
  };
  return operation(name, names, copied, { update });
}

/** The places that `gather` would read. */
function scattering(lines: NdArray, dim: number, index: ArrayLike, src: ArrayLike): Change {
  const [axis, positions] = [dimOf(lines, dim), asLines(asIndex(index))];
  cornerFor(lines, "input", positions, axis);
  const places = positions.layout.shape.map((length, i) =>
    i === axis ? positions : onAxis(sequence(0, 1, length, INT32), i, lines.ndim),
  );
  const source = valueFor(lines, src);
  return [places, source.ndim === 0 ? source : cornerFor(source, "src", positions)];
}

/** A copy with `src`, or one `value`, at the places that `gather` would read. */
export const scatter = scatterer(
  "scatter",
  ["dim", "index", "src?", "*value"],
  "set",
  (lines, dim: number, index: ArrayLike, src?: ArrayLike, value?: ArrayLike) => {
    if ((src === undefined) === (value === undefined)) throw new TypeError("give either src or value");
    return scattering(lines, dim, index, src ?? asValue(lines, value));
  },
);

/** A copy with `src` added at the places that `gather` would read. Repeated places accumulate. */
export const scatterAdd = scatterer("scatterAdd", ["dim", "index", "src"], "add", scattering);

const slicesAt = (axis: number, positions: NdArray): np.IndexItem[] => [...range(axis).map(() => ":"), positions];

/** The slices that `indexSelect` would read, which `source` must match. */
function slicing(lines: NdArray, dim: number, index: ArrayLike, source: ArrayLike): [np.IndexItem[], NdArray] {
  const [axis, positions, values] = [dimOf(lines, dim), asVector(index), asLines(asArray(source))];
  const wanted = replaced(lines.layout.shape, axis, positions.size);
  if (!sameShape(values.layout.shape, wanted))
    throw new RangeError(`source must have shape ${showShape(wanted)}, not ${showShape(values.shape)}`);
  return [slicesAt(axis, positions), values];
}

/** A copy with the slices at `index` along `dim` replaced by those of `source`. */
export const indexCopy = scatterer("indexCopy", ["dim", "index", "source"], "set", slicing);

/** A copy with `alpha * source` added to the slices at `index` along `dim`. Repeated indices accumulate. */
export const indexAdd = scatterer(
  "indexAdd",
  ["dim", "index", "source", "*alpha"],
  "add",
  (lines, dim: number, index: ArrayLike, source: ArrayLike, alpha?: number) => {
    const [places, values] = slicing(lines, dim, index, source);
    return [places, alpha === undefined ? values : np.multiply(values, real(alpha, "alpha"))];
  },
);

/** A copy with the slices at `index` along `dim` set to `value`. */
export const indexFill = scatterer(
  "indexFill",
  ["dim", "index", "value"],
  "set",
  (lines, dim: number, index: ArrayLike, value: ArrayLike) => [
    slicesAt(dimOf(lines, dim), asVector(index)),
    asValue(lines, value),
  ],
);
