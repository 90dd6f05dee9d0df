// The parts of complex numbers.

import { define } from "../../api/define.js";
import { unary } from "../../api/ufunc.js";
import { asArray } from "../../core/convert.js";
import { isComplex } from "../../core/dtype.js";
import { apply } from "../../core/elementwise.js";
import { SCALAR } from "../../core/layout.js";
import type { ArrayLike } from "../../core/ndarray.js";
import { Op } from "../../core/signature.js";
import { filledBeside } from "../../core/step.js";
import { flag } from "../../core/values.js";
import { broadcast, complexPart } from "../../core/views.js";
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
