// `np.special`: special functions of real numbers, with SciPy's values.
//
// Nothing in this folder runs on import but calls marked as pure, so a bundler keeps only the functions that an app names.

export * from "../ops/elementwise/special.js";
export * from "./bessel.js";
export * from "./distributions.js";
export * from "./gamma.js";
export * from "./integrals.js";
