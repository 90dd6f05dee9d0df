import { define } from "../../api/define.js";
import { asArray } from "../../core/convert.js";
import { isComplex, isInexact, strong } from "../../core/dtype.js";
import type { ArrayLike } from "../../core/ndarray.js";
import { commonType } from "../../core/signature.js";
import { convert } from "../../core/step.js";
import { requireDimensions, retyped } from "../../core/views.js";
import { multiply } from "./arithmetic.js";

/** `scalar * a`, in the dtype of `a`. */
export const scalarMul = define("scalarMul", ["scalar", "a"], (scalar: ArrayLike, a: ArrayLike) => {
  const [factor, array] = [requireDimensions(asArray(scalar), 0, 0), asArray(a)];
  const keepsType = strong(commonType([array.type, factor.argument])) === strong(array.type);
  if (
    (isInexact(factor.type) && !isInexact(array.type) && !keepsType) ||
    isComplex(factor.type) > isComplex(array.type)
  ) {
    throw new TypeError(`a ${factor.dtype} scalar cannot scale ${array.dtype}; convert one with astype`);
  }
  const product = multiply(keepsType ? factor : convert(factor, array.type), array);
  // If an integer product did not fit, it is now a float, and stays one.
  return strong(product.type) === strong(array.type) ? retyped(product, array.type) : product;
});
