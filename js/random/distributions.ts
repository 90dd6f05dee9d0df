// The scalar distributions. `Generator` documents them, and Rust validates their parameters.

import { define } from "../api/define.js";
import type { Fn } from "../api/signature-types.js";
import { FLOAT64, INT64, type Type } from "../core/dtype.js";
import type { ArrayLike } from "../core/ndarray.js";
import { drawFrom, type Size } from "./parameters.js";
import type { Distribution, Stream } from "./stream.js";

/** A parameter that is optional has the same default in every distribution. */
const DEFAULTS: Record<string, number> = {
  "low?": 0,
  "high?": 1,
  "loc?": 0,
  "scale?": 1,
  "mean?": 0,
  "sigma?": 1,
  "lam?": 1,
};

type Values<Names extends readonly string[]> = {
  [I in keyof Names]: Names[I] extends `${string}?` ? ArrayLike | null | undefined : ArrayLike;
};
/** `rule` is for the error message. */
function distribution<const Names extends readonly string[]>(
  kernel: Distribution,
  parameters: Names,
  rule: string,
  type: Type = FLOAT64,
): Fn<["generator", ...Names, "size?"], [Stream, ...Values<Names>, Size | undefined]> {
  const row = { kernel, names: parameters.map((name) => name.replace("?", "")), rule, type };
  const defaults = parameters.map((name) => DEFAULTS[name]);
  const draw = (stream: Stream, ...args: unknown[]): unknown => {
    const values = defaults.map((otherwise, i) => (otherwise === undefined ? args[i] : (args[i] ?? otherwise)));
    return drawFrom(stream, row, values, args[values.length]);
  };
  // TypeScript cannot match the two signatures while the names are generic.
  return define(kernel, ["generator", ...parameters, "size?"], draw) as never;
}

export const uniform = distribution("uniform", ["low?", "high?"], "high - low must be finite and not negative");
export const normal = distribution("normal", ["loc?", "scale?"], "scale must not be negative");
export const lognormal = distribution("lognormal", ["mean?", "sigma?"], "sigma must not be negative");
export const exponential = distribution("exponential", ["scale?"], "scale must not be negative");
export const gamma = distribution("gamma", ["shape", "scale?"], "shape and scale must not be negative");
export const beta = distribution("beta", ["a", "b"], "a and b must be positive");
export const chisquare = distribution("chisquare", ["df"], "df must be positive");
export const noncentralChisquare = distribution(
  "noncentralChisquare",
  ["df", "nonc"],
  "df must be positive and nonc not negative",
);
export const f = distribution("f", ["dfnum", "dfden"], "dfnum and dfden must be positive");
export const noncentralF = distribution(
  "noncentralF",
  ["dfnum", "dfden", "nonc"],
  "dfnum and dfden must be positive and nonc not negative",
);
export const standardT = distribution("standardT", ["df"], "df must be positive");
export const standardCauchy = distribution("standardCauchy", [], "");
export const laplace = distribution("laplace", ["loc?", "scale?"], "scale must not be negative");
export const gumbel = distribution("gumbel", ["loc?", "scale?"], "scale must not be negative");
export const logistic = distribution("logistic", ["loc?", "scale?"], "scale must not be negative");
export const rayleigh = distribution("rayleigh", ["scale?"], "scale must not be negative");
export const pareto = distribution("pareto", ["a"], "a must be positive");
export const power = distribution("power", ["a"], "a must be positive");
export const weibull = distribution("weibull", ["a"], "a must not be negative");
export const triangular = distribution(
  "triangular",
  ["left", "mode", "right"],
  "left must be under right, with mode from one to the other",
);
export const vonmises = distribution("vonmises", ["mu", "kappa"], "kappa must not be negative");
export const wald = distribution("wald", ["mean", "scale"], "mean and scale must be positive");

export const binomial = distribution(
  "binomial",
  ["n", "p"],
  "n must be a whole number from 0 to 2^53 and p from 0 to 1",
  INT64,
);
export const negativeBinomial = distribution(
  "negativeBinomial",
  ["n", "p"],
  "n must be positive, p over 0 and at most 1, and the counts well under 9.2e18",
  INT64,
);
export const poisson = distribution("poisson", ["lam?"], "lam must be from 0 to 9.2e18", INT64);
export const geometric = distribution("geometric", ["p"], "p must be over 0 and at most 1", INT64);
export const logseries = distribution("logseries", ["p"], "p must be at least 0 and under 1", INT64);
export const zipf = distribution("zipf", ["a"], "a must be over 1", INT64);
export const hypergeometric = distribution(
  "hypergeometric",
  ["ngood", "nbad", "nsample"],
  "all must be whole and not negative, ngood and nbad under 10^9, and nsample at most their sum",
  INT64,
);
