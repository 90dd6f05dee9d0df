// A filter's zeros and poles, in plain numbers, and the polynomials that have them.

import { minus, times } from "../core/complex-numbers.js";
import { Complex } from "../core/values.js";

export const complex = (re: number, im = 0): Complex => new Complex(re, im);
export const magnitude = (a: Complex): number => Math.hypot(a.re, a.im);
const conjugate = (a: Complex): Complex => complex(a.re, -a.im);

export function squareRoot(a: Complex): Complex {
  const larger = Math.sqrt((magnitude(a) + Math.abs(a.re)) / 2);
  const smaller = larger === 0 ? 0 : Math.abs(a.im) / (2 * larger);
  const sign = a.im < 0 || Object.is(a.im, -0) ? -1 : 1;
  return a.re >= 0 ? complex(larger, sign * smaller) : complex(smaller, sign * larger);
}

/** Complex roots come in conjugate pairs, and real ones have an imaginary part of exactly 0. */
export interface Roots {
  zeros: Complex[];
  poles: Complex[];
  gain: number;
}

/** The coefficients, from the highest power down. */
export function polynomial(roots: readonly Complex[], gain = 1): number[] {
  const terms = [complex(1)];
  for (const root of roots) {
    terms.push(complex(0));
    for (let i = terms.length - 1; i > 0; i--) terms[i] = minus(terms[i], times(root, terms[i - 1]));
  }
  return terms.map(({ re }) => gain * re);
}

/**
 * Removes the root of least `cost` from `roots`, and pairs it with its conjugate or the next best real root, if any. If
 * `most` is 1, it takes only one real root.
 */
function takePair(roots: Complex[], cost: (root: Complex) => number, most = 2): Complex[] {
  const take = (candidates: Complex[]): Complex[] => {
    if (candidates.length === 0) return [];
    const best = candidates.reduce((least, root) => (cost(root) < cost(least) ? root : least));
    return roots.splice(roots.indexOf(best), 1);
  };
  const isReal = ({ im }: Complex): boolean => im === 0;
  const first = take(most === 1 ? roots.filter(isReal) : roots);
  if (first.length === 0 || most === 1) return first;
  return [first[0], ...(isReal(first[0]) ? take(roots.filter(isReal)) : [conjugate(first[0])])];
}

/**
 * Rows of six coefficients, paired as SciPy does. The poles nearest to instability go last, with the zeros nearest to
 * them. The zeros must be all real or all complex.
 */
export function secondOrderSections({ zeros, poles, gain }: Roots, isAnalog: boolean): number[][] {
  if (poles.length === 0) return [isAnalog ? [0, 0, gain, 0, 0, 1] : [gain, 0, 0, 1, 0, 0]];
  const filler = !isAnalog && poles.length % 2 === 1 ? [complex(0)] : [];
  const [zerosLeft, polesLeft] = [zeros, poles].map((roots) =>
    [...roots, ...filler].filter(({ im }) => im >= 0).sort((a, b) => a.re - b.re),
  );
  const margin = (pole: Complex): number => Math.abs(isAnalog ? pole.re : 1 - magnitude(pole));
  const quadratic = (roots: Complex[], scale: number): number[] => [0, 0, ...polynomial(roots, scale)].slice(-3);
  const rows: number[][] = [];
  while (polesLeft.length > 0) {
    const below = takePair(polesLeft, margin);
    const above = takePair(zerosLeft, (zero) => magnitude(minus(zero, below[0])), below.length);
    rows.unshift([...quadratic(above, polesLeft.length === 0 ? gain : 1), ...quadratic(below, 1)]);
  }
  return rows;
}
