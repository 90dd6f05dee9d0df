// The parts of complex numbers.

import { define } from "../../api/define.js";
import { unary } from "../../api/ufunc.js";
import { asArray } from "../../core/convert.js";
import { epsilon, isComplex } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { SCALAR } from "../../core/layout.js";
import type { ArrayLike } from "../../core/ndarray.js";
import { onlyItem } from "../../core/read.js";
import { reduce } from "../../core/reduce.js";
import { Op } from "../../core/signature.js";
import { filledBeside } from "../../core/step.js";
import { flag, real as realNumber } from "../../core/values.js";
import { broadcast, complexPart, view } from "../../core/views.js";
import { absolute } from "./arithmetic.js";
import { equal, less, notEqual } from "./logic.js";
import { rad2deg } from "./transcendental.js";

const ANGLE = new Op("angle");

/** A view of the real parts. */
export const real = define("real", ["val"], (val: ArrayLike) => complexPart(asArray(val), 0));

/** A view of the imaginary parts; for a real array, read-only zeros. */
export const imag = define("imag", ["val"], (val: ArrayLike) => {
  const array = asArray(val);
  return isComplex(array.type)
    ? complexPart(array, 1)
    : broadcast(filledBeside(array, SCALAR, 0, array.type), array.layout.shape);
});

/** The angle from the positive real axis, in radians unless `deg`. */
export const angle = define("angle", ["z", "deg?"], (z: ArrayLike, deg?: boolean) => {
  const radians = apply(ANGLE, asArray(z));
  return flag(deg, "deg") ? rad2deg(radians) : radians;
});

/** The complex conjugate. */
export const conjugate = unary("conjugate");
/** The same as `conjugate`. */
export const conj = conjugate;

/** Where the imaginary part is zero. */
export const isreal = define("isreal", ["x"], (x: ArrayLike) => equal(imag(x), 0));
/** Where the imaginary part is not zero. */
export const iscomplex = define("iscomplex", ["x"], (x: ArrayLike) => notEqual(imag(x), 0));
/** Whether the dtype is complex, whatever the values. */
export const iscomplexobj = define("iscomplexobj", ["x"], (x: ArrayLike) => isComplex(asArray(x).type));
/** Whether the dtype is not complex. */
export const isrealobj = define("isrealobj", ["x"], (x: ArrayLike) => !iscomplexobj(x));

/**
 * The real parts if every imaginary part is below `tol`, and otherwise `a`. A `tol` above 1, such as the default 100,
 * is in machine epsilons.
 */
export const realIfClose = define("realIfClose", ["a", "tol?"], (a: ArrayLike, tol?: number) => {
  const [array, given] = [asArray(a), realNumber(tol ?? 100, "tol")];
  if (!isComplex(array.type)) return view(array);
  const isSmall = less(absolute(imag(array)), given > 1 ? given * epsilon(array.type) : given);
  return onlyItem(reduce("all", isSmall)) ? real(array) : view(array);
});
