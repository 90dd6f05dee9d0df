// An array's bytes, as they are or as another dtype. These are methods only.

import { define } from "../../api/define.js";
import {
  BOOL,
  type DType,
  dtypeName,
  itemSize,
  parseDType,
  realType,
  strong,
  type Type,
  UINT8,
} from "../../core/dtype.js";
import { allSamples } from "../../core/interceptor.js";
import { requireValues } from "../../core/kernel-call.js";
import { Layout, replaced, showShape } from "../../core/layout.js";
import { live, type NdArray } from "../../core/ndarray.js";
import { borrow } from "../../core/read.js";
import { copy } from "../../core/step.js";
import { checkHasValues } from "../../core/tracing.js";
import { isTracked } from "../../core/tracking.js";
import { chosen, detached, raveled, reshaped, retyped, reversed, sliced, view } from "../../core/views.js";
import { isFortran, type Order } from "../parameters/order.js";

/** The layout for viewing the same bytes as `type`. A different item size changes the length of the last axis. */
function layoutAs(array: NdArray, type: Type): Layout {
  const { shape, strides } = array.layout;
  const ratio = itemSize(array.type) / itemSize(type);
  if (ratio === 1) return array.layout;
  const last = shape.length - 1;
  if (last < 0 || !Number.isInteger(shape[last] * ratio)) {
    const given = `${array.dtype} of shape ${showShape(shape)}`;
    throw new RangeError(`the last axis of ${given} does not hold a whole number of ${dtypeName(type)} elements`);
  }
  const lengths = replaced(shape, last, shape[last] * ratio);
  if (array.size === 0) return Layout.of(lengths);
  if (shape[last] > 1 && strides[last] !== 1) throw new RangeError("the last axis has gaps; take a copy first");
  const steps = strides.map((stride, axis) => (axis === last ? 1 : shape[axis] > 1 ? stride * ratio : 0));
  const isAligned = [...steps, array.offset * ratio, array.buffer.bytes / itemSize(type)].every(Number.isInteger);
  if (!isAligned)
    throw new RangeError(`the array is a part that is not aligned for ${dtypeName(type)}; take a copy first`);
  return new Layout(lengths, steps);
}

function reinterpreted(array: NdArray, type: Type): NdArray {
  if (strong(array.type) === type) return chosen(retyped(array, type));
  // Kernels assume that true is stored as 1, so no other dtype may write to the bytes of a bool array.
  if (type === BOOL) throw new TypeError(`${array.dtype} cannot be viewed as bool; use astype`);
  if (isTracked(array)) throw new TypeError("no gradient passes through a view of another dtype; use stopGradient");
  // `compile` traces elements, not bytes. And the samples of a `vmap` may not be aligned for a wider dtype.
  requireValues(itemSize(type) > itemSize(array.type) ? array : allSamples(array));
  const offset = (array.offset * itemSize(array.type)) / itemSize(type);
  const result = view(detached(array), layoutAs(array, type), offset, type);
  result.readOnly ||= array.type === BOOL;
  return result;
}

/** A view of the same bytes as `dtype`. If its size differs, so does the length of the last axis. */
export const viewAs = define("view", ["a", "dtype?"], (a: NdArray, dtype?: DType) =>
  dtype === undefined ? view(live(a)) : reinterpreted(live(a), parseDType(dtype)),
);

/** A copy of the elements' bytes, little-endian, in C order unless `order` says otherwise. */
export const tobytes = define("tobytes", ["a", "order?"], (a: NdArray, order?: Order) => {
  checkHasValues(live(a).buffer);
  const { buffer, byteOffset, byteLength } = borrow(isFortran(order, a) ? reversed(a) : a, a.type);
  return new Uint8Array(buffer, byteOffset, byteLength).slice();
});

/** A copy with the bytes of each number reversed, which converts from or to big-endian. */
export const byteswap = define("byteswap", ["a"], (a: NdArray) => {
  const width = itemSize(realType(live(a).type));
  if (width === 1) return copy(a);
  const bytes = reshaped(reinterpreted(raveled(a), UINT8), [a.nbytes / width, width]);
  const swapped = raveled(copy(sliced(bytes, 1, width - 1, width, -1)));
  return view(reinterpreted(swapped, strong(a.type)), a.layout.contiguous);
});

export const flat = define("flat", ["a"], (a: NdArray) => {
  const result = live(a).ndim === 1 ? view(a) : raveled(a);
  // A write to a copy would be lost.
  result.readOnly ||= result.storage !== a.storage;
  return result;
});

export const flags = define("flags", ["a"], (a: NdArray) => ({
  cContiguous: live(a).layout.isContiguous,
  fContiguous: reversed(a).layout.isContiguous,
  writeable: !a.readOnly,
}));
