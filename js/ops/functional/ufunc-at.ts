// `ufunc.at`: an update in place, in which a repeated index counts each time.

import { areOrdinary } from "../../core/bind.js";
import { areWithin, attainedBounds } from "../../core/bounds.js";
import { checkCast } from "../../core/casting.js";
import { asArray } from "../../core/convert.js";
import type { Update } from "../../core/device.js";
import { isHalf, isInteger, strong, type Type, typeName } from "../../core/dtype.js";
import { resolveIndex } from "../../core/indexing.js";
import { checkBroadcastsTo, product } from "../../core/layout.js";
import type { NdArray } from "../../core/ndarray.js";
import { areProtected, keepingDType, withoutWrapping } from "../../core/numbers.js";
import { computeTypeOf } from "../../core/operation.js";
import { Picking } from "../../core/picking.js";
import { copy } from "../../core/step.js";
import { asType, broadcast, chosen, pieces, raveled, reshaped, sliceAt } from "../../core/views.js";
import { write } from "../../core/write.js";
import { add, negative, subtract } from "../elementwise/arithmetic.js";
import { get, type IndexItem, withoutExtraAxes } from "../indexing/access.js";
import { setFlat, takeFlat } from "../indexing/flat.js";
import { counting, extremes } from "../parameters/indices.js";
import type { Ufunc } from "./ufunc-facts.js";

/** The updates that every device has a kernel for. */
const NAMED: Readonly<Record<string, Update | undefined>> = { add: "add", minimum: "min", maximum: "max" };

/** The ufuncs that can overflow an integer dtype, and that can also be computed in floats. */
const MAY_WRAP = /^(add|subtract|multiply|power)$/;

function updateOneByOne(ufunc: Ufunc, array: NdArray, index: unknown, values: NdArray): void {
  const picked = get(reshaped(counting(array.size), array.layout.shape), index as IndexItem);
  const [positions, operands] = [raveled(picked), raveled(broadcast(values, picked.layout.shape))];
  for (const i of pieces(positions.size)) {
    const position = sliceAt(positions, 0, i);
    setFlat(array, position, ufunc.call(takeFlat(array, position), sliceAt(operands, 0, i)));
  }
}

/** Applies the update without checking for integer overflow. */
function updateEach(ufunc: Ufunc, array: NdArray, index: unknown, given: NdArray): void {
  const { target } = resolveIndex(array, [index]);
  const values = withoutExtraAxes(
    given.argument === array.type ? given : asType(given, array.type),
    target.shape.length,
  );
  checkBroadcastsTo(values.layout.shape, target.shape);
  const named = isHalf(array.type) ? undefined : NAMED[ufunc.call === subtract ? "add" : ufunc.name];
  if (!(target instanceof Picking)) {
    write(target, ufunc.call(asType(target, array.type), values));
  } else if (named) {
    target.scatter(named, ufunc.call === subtract ? negative(values) : values);
  } else {
    const operation = ufunc.operationFor(strong(array.type));
    // A comparison of bools computes in another dtype.
    const hasKernel = operation !== undefined && computeTypeOf(operation) === strong(array.type);
    if (hasKernel && areOrdinary([array, values, ...target.indices])) target.scatterInWasm(operation, values);
    else updateOneByOne(ufunc, array, index, values);
  }
}

/** Whether a sum stays within the dtype even if every value lands on one element. */
function isSafeSum(array: NdArray, index: unknown, values: NdArray, sign: number): boolean {
  const { target } = resolveIndex(array, [index]);
  const count = product(target.shape);
  if (count === 0) return true;
  if (!areOrdinary([array, values, ...(target instanceof Picking ? target.indices : [])])) return false;
  const touched = array.size <= count ? array : target instanceof Picking ? target.gather() : target;
  const [low, high] = attainedBounds(touched);
  const moves = [0, ...extremes(values).map((value) => sign * count * value)];
  return areWithin([low + Math.min(...moves), high + Math.max(...moves)], array.type);
}

export function updateAt(ufunc: Ufunc, array: NdArray, index: unknown, b: unknown): NdArray {
  const values = asArray(b, array.type);
  checkCast("same_kind", values, array.type);
  const type = ufunc.resultType(strong(array.type));
  if (strong(type) !== strong(array.type))
    throw new TypeError(`the target is ${array.dtype}, but the result is ${typeName(type)}; convert it with astype`);
  const mayWrap = isInteger(type) && MAY_WRAP.test(ufunc.name) && areProtected([array, values]);
  const isSum = ufunc.call === add || ufunc.call === subtract;
  if (!mayWrap || (isSum && isSafeSum(array, index, values, ufunc.call === add ? 1 : -1))) {
    updateEach(ufunc, array, index, values);
    return array;
  }
  const updatedCopy = (wide: Type): NdArray => {
    const result = chosen(copy(array, wide));
    updateEach(ufunc, result, index, values);
    return result;
  };
  write(
    array,
    keepingDType(() => withoutWrapping([array, values], array.type, updatedCopy)),
  );
  return array;
}
