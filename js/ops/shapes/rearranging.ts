// Copies in which elements repeat or move.

import { define } from "../../api/define.js";
import type { Axes, Shape } from "../../api/signature-types.js";
import { join } from "../../core/assemble.js";
import { checkedBytes } from "../../core/call.js";
import { asArray, asOperand } from "../../core/convert.js";
import { INT32, isInexact, UINT64 } from "../../core/dtype.js";
import { repeatPositions } from "../../core/kernels.js";
import { Layout, parseAxis, parseShape, replaced, SCALAR } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { mayBeWhole } from "../../core/ndarray.js";
import { pickAlong } from "../../core/picking.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { checkFit } from "../../core/signature.js";
import { copy, filledBeside } from "../../core/step.js";
import { integer, integers } from "../../core/values.js";
import { broadcast, raveled, sliced, view } from "../../core/views.js";
import { takeFlat } from "../indexing/flat.js";
import { counting } from "../parameters/indices.js";

/** Copies the view that `axes` describes to a new array of `shape`. An axis with stride 0 repeats elements. */
function spread(array: NdArray, axes: [length: number, stride: number][], shape: readonly number[]): NdArray {
  const layout = Layout.of(shape);
  if (checkedBytes(layout, array.type) === 0) return filledBeside(array, layout, 0, array.type);
  // Built an axis at a time, because each such step is cached.
  let source = SCALAR;
  for (let i = axes.length - 1; i >= 0; i--) if (axes[i][0] !== 1) source = source.stacked(axes[i][0], axes[i][1]);
  return view(copy(view(array, source)), layout);
}

/** Repeats each element `repeats` times, along `axis` or in the flattened array. `repeats` may list a count for each. */
export const repeat = define(
  "repeat",
  ["a", "repeats", "axis?"],
  (a: ArrayLike, repeats: ArrayLike, axis?: number | null) => {
    const given = asArray(a);
    const array = axis === undefined || axis === null || given.ndim === 0 ? raveled(given) : given;
    const along = parseAxis(axis ?? 0, array.ndim);
    const { shape, strides } = array.layout;
    const counts = asOperand(repeats);
    if (typeof counts !== "number" && isInexact(counts.type) && !mayBeWhole(counts)) {
      throw new TypeError(`repeats must be integers, not ${counts.dtype}`);
    }
    if (typeof counts === "number" || counts.size === 1) {
      const count = integer(typeof counts === "number" ? counts : Number(onlyItem(counts)), "repeats", 0);
      const axes = shape.map((length, i): [number, number] => [length, strides[i]]);
      axes.splice(along + 1, 0, [count, 0]);
      return spread(array, axes, replaced(shape, along, shape[along] * count));
    }
    const each = broadcast(counts, [shape[along]]);
    checkFit(each, UINT64);
    checkFit(each, INT32);
    const total = onlyItem(reduce("sum", each)) as number;
    checkedBytes(Layout.of(replaced(shape, along, total)), array.type);
    return pickAlong(array, repeatPositions(each, total), along).gather();
  },
);

/** Repeats the whole of `A`, `reps` times along each axis. */
export const tile = define("tile", ["A", "reps"], (A: ArrayLike, reps: Shape) => {
  const [array, counts] = [asArray(A), parseShape(reps)];
  const { shape, strides } = array.layout;
  const axes: [number, number][] = [];
  const result: number[] = [];
  for (let axis = -Math.max(shape.length, counts.length); axis < 0; axis++) {
    const [count, length] = [counts.at(axis) ?? 1, shape.at(axis) ?? 1];
    axes.push([count, 0], [length, strides.at(axis) ?? 0]);
    result.push(count * length);
  }
  return spread(array, axes, result);
});

const LONG_RUN = 256;

/** Repeats the whole of a vector, until there are at least `count` elements. */
function tiledTo(vector: NdArray, count: number): NdArray {
  return raveled(copy(view(vector, vector.layout.stacked(Math.ceil(count / vector.size), 0))));
}

/** A new array of `newShape`, filled with the elements of `a` over and over; with zeros if there are none. */
export const resize = define("resize", ["a", "newShape"], (a: ArrayLike, newShape: Shape) => {
  const [array, layout] = [asArray(a), Layout.of(parseShape(newShape))];
  if (checkedBytes(layout, array.type) === 0 || array.size === 0) return filledBeside(array, layout, 0, array.type);
  if (layout.size < array.size && !array.layout.isContiguous)
    return view(takeFlat(array, counting(layout.size)), layout);
  const flat = raveled(array);
  if (layout.size <= flat.size) return view(copy(sliced(flat, 0, 0, layout.size)), layout);
  // Short runs copy slowly, so a few elements are first repeated into a longer run.
  const isShort = flat.size < LONG_RUN && layout.size > LONG_RUN ** 2 / 4;
  return view(tiledTo(isShort ? tiledTo(flat, LONG_RUN) : flat, layout.size), layout);
});

function rolled(array: NdArray, shift: number, axis: number): NdArray {
  const length = array.layout.shape[axis];
  const wrapped = length === 0 ? 0 : ((shift % length) + length) % length;
  return join([sliced(array, axis, length - wrapped, wrapped), sliced(array, axis, 0, length - wrapped)], axis);
}

/** Shifts elements along `axis`, or in the flattened array; those that leave one end enter at the other. */
export const roll = define("roll", ["a", "shift", "axis?"], (a: ArrayLike, shift: Shape, axis?: Axes) => {
  const [array, shifts] = [asArray(a), integers(shift, "shift")];
  const flat = axis === undefined || axis === null;
  const source = flat ? raveled(array) : array;
  const axes = flat ? [0] : integers(axis, "axis").map((each) => parseAxis(each, array.ndim));
  const count = axes.length === 1 ? shifts.length : axes.length;
  if (shifts.length !== 1 && shifts.length !== count)
    throw new RangeError(`${shifts.length} shifts do not match ${count} axes`);
  let result = count === 0 ? copy(source) : source;
  for (let i = 0; i < count; i++) result = rolled(result, shifts[i % shifts.length], axes[i % axes.length]);
  return flat ? view(result, array.layout.contiguous) : result;
});
