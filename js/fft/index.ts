// `np.fft`: discrete Fourier transforms. `float32` and narrower are transformed in single precision.

import { define } from "../api/define.js";
import type { Axes } from "../api/signature-types.js";
import { join } from "../core/assemble.js";
import { asArray } from "../core/convert.js";
import { FLOAT64, WEAK } from "../core/dtype.js";
import { sequence } from "../core/kernels.js";
import { parseAxis, range } from "../core/layout.js";
import type { ArrayLike, NdArray } from "../core/ndarray.js";
import { copy } from "../core/step.js";
import { integer, integers, real } from "../core/values.js";
import { sliced } from "../core/views.js";
import { negative } from "../ops/elementwise/arithmetic.js";
import { roll } from "../ops/shapes/rearranging.js";
import { HALF, INVERSE, type Norm, REAL_OUTPUT, transform } from "./transform.js";

export type { Norm };

function alongOneAxis(name: string, kind: number) {
  return define(
    name,
    ["a", "n?", "axis?", "norm?", "*out"],
    (a: ArrayLike, n?: number | null, axis?: number, norm?: Norm | null) => {
      const array = asArray(a);
      return transform(array, kind, n, parseAxis(axis ?? -1, array.ndim), norm);
    },
  );
}

/** The transform along `axis`, the last by default, cut short or padded with zeros to length `n`. */
export const fft = alongOneAxis("fft", 0);
/** The inverse of `fft`. */
export const ifft = alongOneAxis("ifft", INVERSE);
/** The transform of real numbers, without the negative frequencies: `n / 2 + 1` values. */
export const rfft = alongOneAxis("rfft", HALF);
/** The inverse of `rfft`. Give `n` if the original length was odd. */
export const irfft = alongOneAxis("irfft", INVERSE | REAL_OUTPUT);
/** The real transform of a signal with Hermitian symmetry, given its first half. */
export const hfft = alongOneAxis("hfft", REAL_OUTPUT);
/** The inverse of `hfft`. */
export const ihfft = alongOneAxis("ihfft", INVERSE | HALF);

/** `kind` is for the last of the axes; the others have complex transforms in the same direction. */
function alongAxes(name: string, kind: number, usual?: readonly number[]) {
  return define(
    name,
    ["a", "s?", "axes?", "norm?", "*out"],
    (a: ArrayLike, s?: readonly number[] | null, axes?: readonly number[] | null, norm?: Norm | null): NdArray => {
      const array = asArray(a);
      const lengths = s === undefined || s === null ? undefined : integers(s, "a length", -1);
      const count = lengths?.length ?? array.ndim;
      const named = (axes === undefined ? usual : axes) ?? range(count).map((i) => i - count);
      const along = integers(named, "axis").map((axis) => parseAxis(axis, array.ndim));
      if (lengths && count !== along.length) throw new RangeError(`${count} lengths do not match ${along.length} axes`);
      if (along.length === 0 && kind > INVERSE) throw new RangeError("a real transform needs at least one axis");
      const order = kind & REAL_OUTPUT ? range(along.length) : range(along.length).reverse();
      const step = (result: NdArray, i: number): NdArray => {
        const n = lengths?.[i] === -1 ? array.shape[along[i]] : lengths?.[i];
        return transform(result, i === along.length - 1 ? kind : kind & INVERSE, n, along[i], norm);
      };
      return order.length === 0 ? copy(array) : order.reduce(step, array);
    },
  );
}

const PLANE = [-2, -1];

/** `fft` along two axes, the last two by default, with lengths `s`. */
export const fft2 = alongAxes("fft2", 0, PLANE);
/** The inverse of `fft2`. */
export const ifft2 = alongAxes("ifft2", INVERSE, PLANE);
/** `fft2` of real numbers, with half of the last axis. */
export const rfft2 = alongAxes("rfft2", HALF, PLANE);
/** The inverse of `rfft2`. Give `s` if the last length was odd. */
export const irfft2 = alongAxes("irfft2", INVERSE | REAL_OUTPUT, PLANE);
/** `fft` along `axes`, or all, with lengths `s`. */
export const fftn = alongAxes("fftn", 0);
/** The inverse of `fftn`. */
export const ifftn = alongAxes("ifftn", INVERSE);
/** `fftn` of real numbers, with half of the last axis. */
export const rfftn = alongAxes("rfftn", HALF);
/** The inverse of `rfftn`. Give `s` if the last length was odd. */
export const irfftn = alongAxes("irfftn", INVERSE | REAL_OUTPUT);

function frequencies(name: string, multiples: (n: number, unit: number) => NdArray) {
  return define(name, ["n", "d?"], (n: number, d?: number) => {
    const count = integer(n, "n", 1);
    return multiples(count, 1 / (count * real(d ?? 1, "d")));
  });
}

const upToHalf = (n: number, unit: number): NdArray => sequence(0, unit, Math.floor(n / 2) + 1, FLOAT64 | WEAK);

/** The frequency of each value of an `fft` of `n` samples that are `d` apart. */
export const fftfreq = frequencies("fftfreq", (n, unit) => {
  const [half, below] = [upToHalf(n, unit), Math.floor(n / 2)];
  return join([sliced(half, 0, 0, n - below), negative(sliced(half, 0, below, below, -1))], 0);
});
/** The frequency of each value of an `rfft` of `n` samples that are `d` apart. */
export const rfftfreq = frequencies("rfftfreq", upToHalf);

function shifter(name: string, direction: number) {
  return define(name, ["x", "axes?"], (x: ArrayLike, axes?: Axes) => {
    const array = asArray(x);
    const along = integers(axes ?? range(array.ndim), "axis").map((axis) => parseAxis(axis, array.ndim));
    const shifts = along.map((axis) => direction * (array.shape[axis] >> 1));
    return roll(array, shifts, along);
  });
}

/** Moves frequency zero to the middle of `axes`, or of all. */
export const fftshift = shifter("fftshift", 1);
/** The inverse of `fftshift`. */
export const ifftshift = shifter("ifftshift", -1);
