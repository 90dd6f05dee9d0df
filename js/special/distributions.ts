// The t, chi-square and F distributions, which give the p-values of the classical tests.

import type { ArrayLike } from "../core/ndarray.js";
import { divide, negative } from "../ops/elementwise/arithmetic.js";
import { chiSquareDensity, fisherDensity, studentDensity } from "./densities.js";
import { special } from "./kernel.js";

/** The probability below `t` in Student's t distribution with `df` degrees of freedom. That above it is `stdtr(df, -t)`. */
export const stdtr = special<[df: ArrayLike, t: ArrayLike]>("stdtr", {
  df: null,
  t: (df, t) => studentDensity(df, t),
});
/** The `t` for which `stdtr(df, t)` is `p`. */
export const stdtrit = special<[df: ArrayLike, p: ArrayLike]>("stdtrit", {
  df: null,
  p: (df, _, t) => divide(1, studentDensity(df, t)),
});

/** The probability below `x` in the chi-square distribution with `v` degrees of freedom. */
export const chdtr = special<[v: ArrayLike, x: ArrayLike]>("chdtr", {
  v: null,
  x: (v, x) => chiSquareDensity(v, x),
});
/** `1 - chdtr(v, x)`, accurate where it is small. */
export const chdtrc = special<[v: ArrayLike, x: ArrayLike]>("chdtrc", {
  v: null,
  x: (v, x) => negative(chiSquareDensity(v, x)),
});
/** The `x` for which `chdtrc(v, x)` is `p`. As in SciPy, this inverts the upper tail. */
export const chdtri = special<[v: ArrayLike, p: ArrayLike]>("chdtri", {
  v: null,
  p: (v, _, x) => divide(-1, chiSquareDensity(v, x)),
});

/** The probability below `x` in the F distribution with `dfn` and `dfd` degrees of freedom. */
export const fdtr = special<[dfn: ArrayLike, dfd: ArrayLike, x: ArrayLike]>("fdtr", {
  dfn: null,
  dfd: null,
  x: (dfn, dfd, x) => fisherDensity(dfn, dfd, x),
});
/** `1 - fdtr(dfn, dfd, x)`, accurate where it is small. */
export const fdtrc = special<[dfn: ArrayLike, dfd: ArrayLike, x: ArrayLike]>("fdtrc", {
  dfn: null,
  dfd: null,
  x: (dfn, dfd, x) => negative(fisherDensity(dfn, dfd, x)),
});
/** The `x` for which `fdtr(dfn, dfd, x)` is `p`. */
export const fdtri = special<[dfn: ArrayLike, dfd: ArrayLike, p: ArrayLike]>("fdtri", {
  dfn: null,
  dfd: null,
  p: (dfn, dfd, _, x) => divide(1, fisherDensity(dfn, dfd, x)),
});
