// `np.testing`: assertions on arrays. Shapes must match unless one side is a scalar, and NaN equals NaN.

import { define } from "../api/define.js";
import { type DType, doubled, inexactType } from "../core/dtype.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { commonType } from "../core/signature.js";
import { convert } from "../core/step.js";
import { integer, real } from "../core/values.js";
import { asType } from "../core/views.js";
import { asarray } from "../ops/creation/creation.js";
import { absolute, add, divide, maximum, multiply, power, sign, subtract } from "../ops/elementwise/arithmetic.js";
import { equal, isclose, less, lessEqual, logicalOr } from "../ops/elementwise/logic.js";
import { frexp, ldexp, spacing } from "../ops/elementwise/representation.js";
import { floor } from "../ops/elementwise/rounding.js";
import { log10 } from "../ops/elementwise/transcendental.js";
import { where } from "../ops/indexing/selection.js";
import { finfo } from "../ops/inspection/type-info.js";
import { requireReal } from "../ops/parameters/floats.js";
import { check } from "./comparison.js";

/** In double precision, so that integers do not wrap. */
const widened = (array: NdArray): NdArray => convert(array, doubled(inexactType(array.type)));

/** In the float type that the two promote to, so that a literal is rounded as the array was. */
function asFloats(x: NdArray, y: NdArray): NdArray[] {
  const type = inexactType(commonType([x.type, y.type]));
  return [asType(x, type), asType(y, type)];
}

const distance = (x: NdArray, y: NdArray): NdArray => absolute(subtract(widened(x), widened(y)));

/** Throws an `AssertionError` unless `abs(actual - desired) <= atol + rtol * abs(desired)`. The defaults are 1e-7 and 0. */
export const assertAllclose = define(
  "assertAllclose",
  ["actual", "desired", "rtol?", "atol?", "equalNan?", "errMsg?", "verbose?", "*strict"],
  (
    actual: ArrayLike,
    desired: ArrayLike,
    rtol?: number,
    atol?: number,
    equalNan?: boolean,
    errMsg?: string,
    verbose?: boolean,
    strict?: boolean,
  ) => {
    const [relative, fixed] = [real(rtol ?? 1e-7, "rtol"), real(atol ?? 0, "atol")];
    const header = `Not equal to tolerance rtol=${relative}, atol=${fixed}`;
    check(actual, desired, {
      header,
      passes: (x, y) => isclose(x, y, relative, fixed),
      equalNan,
      errMsg,
      verbose,
      strict,
    });
  },
);

function exactly(name: string, header: string, passes: (x: NdArray, y: NdArray) => NdArray) {
  return define(
    name,
    ["actual", "desired", "errMsg?", "verbose?", "*strict"],
    (actual: ArrayLike, desired: ArrayLike, errMsg?: string, verbose?: boolean, strict?: boolean) =>
      check(actual, desired, { header, passes, errMsg, verbose, strict }),
  );
}

/** Throws an `AssertionError` unless the elements are equal. With `strict`, so must the dtypes and shapes be. */
export const assertArrayEqual = exactly("assertArrayEqual", "Arrays are not equal", equal);
/** The same as `assertArrayEqual`. */
export const assertEqual = assertArrayEqual;
/** Throws an `AssertionError` unless each element of the first array is below that of the second. */
export const assertArrayLess = exactly("assertArrayLess", "Arrays are not strictly ordered", less);

function toDecimals(name: string, otherwise: number) {
  return define(
    name,
    ["actual", "desired", "decimal?", "errMsg?", "verbose?"],
    (actual: ArrayLike, desired: ArrayLike, decimal?: number, errMsg?: string, verbose?: boolean) => {
      const places = integer(decimal ?? otherwise, "decimal");
      const passes = (x: NdArray, y: NdArray): NdArray =>
        logicalOr(equal(x, y), less(distance(x, y), 1.5 * 10 ** -places));
      check(actual, desired, { header: `Arrays are not almost equal to ${places} decimals`, passes, errMsg, verbose });
    },
  );
}

/** Throws an `AssertionError` unless the elements differ by less than `1.5 * 10 ** -decimal`; 6 by default. */
export const assertArrayAlmostEqual = toDecimals("assertArrayAlmostEqual", 6);
/** As `assertArrayAlmostEqual`, with 7 decimals by default. */
export const assertAlmostEqual = toDecimals("assertAlmostEqual", 7);

/** Throws an `AssertionError` unless the elements agree to `significant` digits, 7 by default. */
export const assertApproxEqual = define(
  "assertApproxEqual",
  ["actual", "desired", "significant?", "errMsg?", "verbose?"],
  (actual: ArrayLike, desired: ArrayLike, significant?: number, errMsg?: string, verbose?: boolean) => {
    const digits = integer(significant ?? 7, "significant");
    const passes = (x: NdArray, y: NdArray): NdArray => {
      const size = divide(add(absolute(widened(x)), absolute(widened(y))), 2);
      return logicalOr(equal(x, y), less(distance(x, y), power(10, subtract(floor(log10(size)), digits - 1))));
    };
    check(actual, desired, { header: `Items are not equal to ${digits} significant digits`, passes, errMsg, verbose });
  },
);

/** Throws an `AssertionError` unless the elements differ by at most `nulp` times the `spacing` of the larger; 1 by default. */
export const assertArrayAlmostEqualNulp = define(
  "assertArrayAlmostEqualNulp",
  ["x", "y", "nulp?"],
  (x: ArrayLike, y: ArrayLike, nulp?: number) => {
    const count = real(nulp ?? 1, "nulp");
    const passes = (actual: NdArray, desired: NdArray): NdArray => {
      const [a, b] = asFloats(actual, desired);
      return lessEqual(distance(a, b), multiply(widened(spacing(maximum(absolute(a), absolute(b)))), count));
    };
    check(x, y, { header: `Arrays are not equal to ${count} ULP`, passes, equalNan: false });
  },
);

/** The signed number of floats from 0 to each element, split into two parts that `float64` holds exactly. */
function ordinals(x: NdArray): [binades: NdArray, steps: NdArray] {
  const { tiny, nmant } = finfo(x);
  const size = absolute(widened(x));
  // Subnormal numbers are spaced as the smallest normal ones are.
  const exponent = frexp(maximum(size, tiny))[1];
  const binades = subtract(exponent, Math.log2(tiny) + 1);
  return [multiply(binades, sign(widened(x))), ldexp(widened(x), subtract(nmant + 1, exponent))];
}

/** Throws an `AssertionError` unless the real elements are at most `maxulp` floats apart, 1 by default. Gives how far each is. */
export const assertArrayMaxUlp = define(
  "assertArrayMaxUlp",
  ["a", "b", "maxulp?", "dtype?"],
  (a: ArrayLike, b: ArrayLike, maxulp?: number, dtype?: DType) => {
    const most = real(maxulp ?? 1, "maxulp");
    const [x, y] = asFloats(requireReal(asarray(a, dtype)), requireReal(asarray(b, dtype)));
    const [from, to] = [ordinals(x), ordinals(y)];
    const apart = add(multiply(subtract(to[0], from[0]), 2 ** finfo(x).nmant), subtract(to[1], from[1]));
    const counts = where(equal(x, y), 0, absolute(apart));
    check(x, y, { header: `Arrays are not almost equal up to ${most} ULP`, passes: () => lessEqual(counts, most) });
    return counts;
  },
);
