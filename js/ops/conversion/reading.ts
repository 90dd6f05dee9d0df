// Getting values out of an array. These are methods only.

import { define, defineVariadic } from "../../api/define.js";
import { lend, lending } from "../../api/lending.js";
import { normalized } from "../../core/bytes.js";
import { addressOfArray } from "../../core/call.js";
import { BOOL, type DType, type TypedArray, typedView, typeOr } from "../../core/dtype.js";
import { addressOfElement, readNumber } from "../../core/elements.js";
import { resolveIndex } from "../../core/indexing.js";
import { SCALAR, showShape } from "../../core/layout.js";
import { MOST_LISTED } from "../../core/list-limits.js";
import { materialize } from "../../core/materialize.js";
import { live, type NdArray, type Scalar } from "../../core/ndarray.js";
import { borrow, format, onlyItem, scalarReader } from "../../core/read.js";
import { convert } from "../../core/step.js";
import { checkHasValues, isTraced } from "../../core/tracing.js";
import { expect, flag, integer, isPlainObject } from "../../core/values.js";
import { view } from "../../core/views.js";
import { prepareTarget, write } from "../../core/write.js";
import { begin } from "../../runtime/message.js";
import { heap } from "../../runtime/wasm.js";

/** Nested lists of an array's elements. */
export type Nested<T> = T | Nested<T>[];

export function checkListable(array: NdArray): void {
  const count = array.layout.shape.reduce((total, length) => total * (length || 1), 1);
  if (count > MOST_LISTED) {
    throw new RangeError(`shape ${showShape(array.shape)} is too large for JavaScript lists; use toTypedArray`);
  }
}

function readable(array: NdArray): NdArray {
  checkHasValues(live(array).buffer);
  return array;
}

const bigintOption = define("item", ["bigint?"], (bigint?: boolean) => flag(bigint, "bigint"));

function elementAt(array: NdArray, index: unknown[]): NdArray {
  const { shape, strides, size } = array.layout;
  if (index.length === 0 && size !== 1) {
    throw new RangeError(`shape ${showShape(shape)} has ${size} elements, not 1; give an index, or use toArray`);
  }
  if (index.length === 0) return array;
  const positions = index.map((position) => integer(position, "an index"));
  if (positions.length === shape.length) return resolveIndex(array, positions).target as NdArray;
  if (positions.length !== 1)
    throw new RangeError(`${positions.length} indices do not match shape ${showShape(shape)}`);
  if (positions[0] < -size || positions[0] >= size)
    throw new RangeError(`index ${positions[0]} is out of bounds for size ${size}`);
  let [flat, offset] = [(positions[0] + size) % size, array.offset];
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    offset += (flat % shape[axis]) * strides[axis];
    flat = Math.floor(flat / shape[axis]);
  }
  return view(array, SCALAR, offset);
}

const item = defineVariadic("item", ([array, ...index]: [NdArray, ...unknown[]]) => {
  const bigint = isPlainObject(index[index.length - 1]) && bigintOption(index.pop() as { bigint?: boolean });
  return onlyItem(elementAt(readable(array), index), bigint);
});

/** Loops call `item` often, so an element that is already in wasm memory is read directly, without the wrapper. */
export function itemMethod(this: NdArray, ...index: unknown[]): unknown {
  const address = lending ? 0 : addressOfElement(this, index, index.length);
  return (address === 0 ? undefined : readNumber(this.type, address)) ?? item(this, ...index);
}

export const toArray = define("toArray", ["a", "*bigint"], (a: NdArray, bigint?: boolean) => {
  checkListable(readable(a));
  const { shape } = a.layout;
  const read = scalarReader(a, flag(bigint, "bigint"));
  let position = 0;
  const nest = (axis: number): Nested<Scalar> => {
    if (axis === shape.length) return read(position++);
    const list: Nested<Scalar>[] = [];
    for (let i = 0; i < shape[axis]; i++) list.push(nest(axis + 1));
    return list;
  };
  return nest(0);
});

export const toTypedArray = define("toTypedArray", ["a", "dtype?"], (a: NdArray, dtype?: DType) =>
  borrow(convert(readable(a), typeOr(dtype, a.type))).slice(),
);

export const toText = define("toString", ["a"], (a: NdArray) => {
  const state = a.scope.closed ? "freed" : a.device === "gpu" ? "GPU" : isTraced(a.buffer) ? "traced" : undefined;
  return state ? `[${state} ${a.dtype} array of shape ${showShape(a.shape)}]` : format(a);
});

/** Finishes any deferred work on the array, and returns it. */
export const compute = define("compute", ["a"], (a: NdArray) => materialize(live(a)));

const ownData = define("withData", ["a", "fn"], (a: NdArray, fn: unknown) => {
  expect(typeof fn === "function", "fn", "a function", fn);
  if (!readable(a).layout.isContiguous)
    throw new RangeError("the array is not contiguous; lend np.ascontiguousarray(a)");
  prepareTarget(a);
  begin();
  const address = addressOfArray(a);
  return typedView(a.type, heap(), address, a.size);
});

const normalize = define("withData", ["a"], (a: NdArray) => write(a, normalized(a)));

export function withData<T>(array: NdArray, fn: (data: TypedArray) => T): T {
  const data = ownData(array, fn);
  try {
    return lend(data, fn);
  } finally {
    if (array.type === BOOL) normalize(array);
  }
}

export const toPrimitive = define("NdArray", ["a", "hint"], (a: NdArray, hint: string) => {
  if (hint === "string") return toText(a);
  const value = readable(a).size === 1 ? onlyItem(a) : undefined;
  if (typeof value === "number" || typeof value === "boolean") return value;
  const what = value ? "a complex array" : `shape ${showShape(a.shape)}`;
  throw new TypeError(`${what} is not one number; use methods such as add, mul and gt, or String(a) for text`);
});
