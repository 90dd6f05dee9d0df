// Arithmetic on single complex numbers, outside any array.

import { Complex } from "./values.js";

export const plus = (a: Complex, b: Complex): Complex => new Complex(a.re + b.re, a.im + b.im);
export const minus = (a: Complex, b: Complex): Complex => new Complex(a.re - b.re, a.im - b.im);
export const times = (a: Complex, b: Complex): Complex =>
  new Complex(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);

/** Smith's method, which divides by the larger part first so that nothing overflows. */
export function over(a: Complex, b: Complex): Complex {
  if (Math.abs(b.re) < Math.abs(b.im)) return over(new Complex(a.im, -a.re), new Complex(b.im, -b.re));
  const ratio = b.im / b.re;
  const scale = b.re + b.im * ratio;
  return new Complex((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);
}
