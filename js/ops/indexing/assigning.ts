// Updates of a whole array in place. These are methods only.

import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { strong } from "../../core/dtype.js";
import { applyInPlace } from "../../core/elementwise.js";
import type { Operand } from "../../core/ndarray.js";
import { type ArrayLike, live, type NdArray } from "../../core/ndarray.js";
import { keepingDType } from "../../core/numbers.js";
import { Op } from "../../core/signature.js";
import { retyped } from "../../core/views.js";
import { store, write } from "../../core/write.js";
import { add, divide, multiply, subtract } from "../elementwise/arithmetic.js";
import { valueFor } from "./access.js";

/** Writes `value`, broadcast, over the whole array, whose dtype must be wide enough for it. Returns the array. */
export const assign = define(
  "assign",
  ["a", "value"],
  (a: NdArray, value: ArrayLike) => store(live(a), asArray(value), () => "the value", false),
  { promotesFrom: 0 },
);

function assigner(name: string, verb: string, combine: (a: NdArray, b: ArrayLike) => NdArray) {
  const op = new Op(combine.name);
  return define(
    name,
    ["a", "value"],
    (a: NdArray, value: ArrayLike): NdArray => {
      const operand: Operand = typeof value === "number" ? value : asArray(value);
      if (applyInPlace(op, live(a), operand)) return a;
      const result = keepingDType(() => combine(retyped(a, strong(a.type)), operand));
      return store(a, result, () => `${verb} ${typeof operand === "number" ? operand : operand.dtype}`, true);
    },
    { promotesFrom: 0 },
  );
}

/** `a += value`, keeping the dtype. Returns the array. */
export const assignAdd = assigner("assignAdd", "adding", add);
/** `a -= value`, keeping the dtype. Returns the array. */
export const assignSub = assigner("assignSub", "subtracting", subtract);
/** `a *= value`, keeping the dtype. Returns the array. */
export const assignMul = assigner("assignMul", "multiplying by", multiply);
/** `a /= value`, keeping the dtype. Returns the array. */
export const assignDiv = assigner("assignDiv", "dividing by", divide);

/** Sets every element to `value`. Returns the array. */
export const fill = define("fill", ["a", "value"], (a: NdArray, value: ArrayLike) => {
  write(live(a), valueFor(a, value));
  return a;
});
