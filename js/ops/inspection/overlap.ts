// Whether two arrays have elements in common.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { BOOL, itemSize } from "../../core/dtype.js";
import { Layout } from "../../core/layout.js";
import type { ArrayLike, NdArray } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { filled } from "../../core/step.js";
import { view } from "../../core/views.js";
import { write } from "../../core/write.js";

/** The memory that an array covers, in steps of `unit` bytes, as a layout with no zero or negative strides. */
function footprint({ layout, offset, type }: NdArray, unit: number): { layout: Layout; start: number; end: number } {
  const scale = itemSize(type) / unit;
  const axes = layout.shape
    .map((length, axis) => [length, layout.strides[axis] * scale])
    .concat([[scale, 1]])
    .filter(([length, stride]) => length > 1 && stride !== 0);
  const reach = (side: number): number =>
    axes.reduce((sum, [length, stride]) => sum + (length - 1) * Math.max(0, side * stride), 0);
  const own = new Layout(
    axes.map(([length]) => length),
    axes.map(([, stride]) => Math.abs(stride)),
  );
  return { layout: own, start: offset * scale - reach(-1), end: offset * scale + reach(1) + 1 };
}

/** Whether a write to one array could change the other. */
export const sharesMemory = define("sharesMemory", ["a", "b"], (a: ArrayLike, b: ArrayLike): boolean => {
  const [x, y] = [asArray(a), asArray(b)];
  if (!mayShareMemory(x, y)) return false;
  const unit = Math.min(itemSize(x.type), itemSize(y.type));
  const [first, second] = [footprint(x, unit), footprint(y, unit)];
  if (first.start === second.start || first.end === second.end) return true;
  // The elements may interleave without touching. So mark those of one array, and look for a mark in the other's.
  const start = Math.min(first.start, second.start);
  const marks = filled(Layout.of([Math.max(first.end, second.end) - start]), 0, BOOL);
  write(view(marks, first.layout, first.start - start), asArray(true));
  return onlyItem(reduce("any", view(marks, second.layout, second.start - start))) as boolean;
});

/** As `sharesMemory`, but quicker: it only compares the stretches of memory that the two span. */
export const mayShareMemory = define("mayShareMemory", ["a", "b"], (a: ArrayLike, b: ArrayLike): boolean => {
  const [x, y] = [asArray(a), asArray(b)];
  if (x.storage !== y.storage || x.size === 0 || y.size === 0) return false;
  const [first, second] = [footprint(x, 1), footprint(y, 1)];
  return first.end > second.start && second.end > first.start;
});
