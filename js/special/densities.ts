// The derivatives of the distribution functions. Each has its own derivative too, for higher orders.

import { add, divide, divideNoNan, multiply, square, subtract } from "../ops/elementwise/arithmetic.js";
import { type Kernel, kernel } from "./kernel.js";

export const gammaDensity: Kernel = kernel("gammaDensity", {
  a: null,
  x: (a, x, y) => multiply(y, subtract(divideNoNan(subtract(a, 1), x), 1)),
});

export const betaDensity: Kernel = kernel("betaDensity", {
  a: null,
  b: null,
  x: (a, b, x, y) => multiply(y, subtract(divideNoNan(subtract(a, 1), x), divideNoNan(subtract(b, 1), subtract(1, x)))),
});

export const studentDensity: Kernel = kernel("studentDensity", {
  df: null,
  t: (df, t, y) => multiply(y, divide(multiply(t, subtract(divide(-1, df), 1)), add(divide(square(t), df), 1))),
});

export const fisherDensity: Kernel = kernel("fisherDensity", {
  dfn: null,
  dfd: null,
  x: (dfn, dfd, x, y) => {
    const decay = divide(multiply(dfn, add(dfn, dfd)), add(multiply(dfn, x), dfd));
    return multiply(multiply(y, 0.5), subtract(divideNoNan(subtract(dfn, 2), x), decay));
  },
});

export const chiSquareDensity: Kernel = (v, x) => multiply(gammaDensity(multiply(v, 0.5), multiply(x, 0.5)), 0.5);
