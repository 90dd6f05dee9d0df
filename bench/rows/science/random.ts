import type { Library, Program } from "../../libraries/library.js";
import { f64 } from "../input.js";
import type { Row } from "../row.js";
import type { Size } from "./size.js";

/** Arguments, given the row's arrays: a vector, a mean and a covariance. */
type Arguments = (...arrays: unknown[]) => unknown[];
type Draw = [name: string, args: Arguments, jax?: [name: string, args: Arguments]];

const TENTHS = Array.from({ length: 10 }, () => 0.1);

function draws(n: number): Draw[] {
  const shape = [n];
  return [
    ["random", () => [n], ["uniform", () => [shape]]],
    ["integers", () => [0, 100, n], ["randint", () => [{ minval: 0, maxval: 100, shape }]]],
    ["uniform", () => [1, 3, n], ["uniform", () => [shape, { minval: 1, maxval: 3 }]]],
    ["normal", () => [1, 3, n]],
    ["standardNormal", () => [n], ["normal", () => [shape]]],
    ["lognormal", () => [0, 0.5, n], ["lognormal", () => [0.5, shape]]],
    ["exponential", () => [1, n], ["exponential", () => [shape]]],
    ["gamma", () => [2.5, 3, n]],
    ["beta", () => [2, 5, n]],
    ["binomial", () => [20, 0.3, n]],
    ["binomial:many", () => [1000, 0.3, n]],
    ["poisson", () => [4, n]],
    ["poisson:many", () => [50, n]],
    [
      "multivariateNormal",
      (_, mean, cov) => [mean, cov, n / 4],
      ["multivariateNormal", (_, mean, cov) => [mean, cov, [n / 4]]],
    ],
    ["standardExponential", () => [n]],
    ["standardGamma", () => [2.5, n]],
    ["chisquare", () => [5, n]],
    ["noncentralChisquare", () => [3, 2, n]],
    ["f", () => [5, 9, n]],
    ["noncentralF", () => [3, 8, 2, n]],
    ["standardT", () => [7, n]],
    ["standardCauchy", () => [n]],
    ["laplace", () => [2, 3, n]],
    ["gumbel", () => [2, 3, n]],
    ["logistic", () => [2, 3, n]],
    ["rayleigh", () => [3, n]],
    ["pareto", () => [3, n]],
    ["power", () => [5, n]],
    ["weibull", () => [1.5, n]],
    ["triangular", () => [-3, 0.5, 8, n]],
    ["vonmises", () => [0.5, 4, n]],
    ["wald", () => [3, 2, n]],
    ["negativeBinomial", () => [5, 0.4, n]],
    ["geometric", () => [0.4, n]],
    ["geometric:rare", () => [0.01, n]],
    ["logseries", () => [0.6, n]],
    ["zipf", () => [2.5, n]],
    ["hypergeometric", () => [15, 20, 7, n]],
    ["hypergeometric:many", () => [900, 300, 200, n]],
    ["dirichlet", () => [[2, 0.5, 1, 30], n / 4]],
    ["multinomial", () => [20, [0.1, 0.2, 0.3, 0.4], n / 4]],
    ["multivariateHypergeometric", () => [[16, 8, 4, 30], 6, n / 4]],
    ["permuted", (a) => [a]],
    ["choice", (a) => [a, n], ["choice", (a) => [a, { shape }]]],
    ["choice:distinct", () => [n, n / 2, false], ["choice", () => [n, { shape: [n / 2], replace: false }]]],
    ["choice:weighted", () => [10, n, true, TENTHS]],
    ["permutation", () => [n], ["permutation", () => [n]]],
    ["shuffle", (a) => [a]],
  ];
}

function program(library: Library, [label, args, jax]: Draw): Program | undefined {
  const [key, jaxFn] = [library.lookup?.("random.key"), jax && library.lookup?.(`random.${jax[0]}`)];
  if (key) return jax && jaxFn && ((...arrays) => jaxFn(key(1), ...jax[1](...arrays)));
  const rng = library.lookup?.("random.defaultRng")?.(1) as Record<string, Program> | undefined;
  const name = label.replace(/:.*/, "");
  const method = rng?.[name] ?? rng?.[name.replace(/[A-Z]/, (letter) => `_${letter.toLowerCase()}`)];
  // numpy-ts has some distributions only as functions of its global generator.
  const fn = method?.bind(rng) ?? library.lookup?.(`random.${name}`);
  return fn && ((...arrays) => fn(...args(...arrays)) ?? arrays[0]);
}

const COVARIANCE = f64([4, 4]).arranged((values) => values.set(values.map((_, i) => (i % 5 === 0 ? 2 : 0.5))));

export function randomRows(size: Size): Row[] {
  const n = size === "small" ? 12 : 100_000;
  const common = {
    group: "random",
    // The peers' streams are their own, so only shapes are compared.
    canonical: (results) => results.map((result) => ({ ...result, data: [0] })),
  } satisfies Partial<Row>;
  const seeding = (library: Library): Program | undefined => {
    const make = library.lookup?.("random.defaultRng");
    return make && (() => Boolean(make(42)));
  };
  return [
    ...(size === "small" ? [{ ...common, name: "defaultRng small", args: [], program: seeding }] : []),
    ...draws(n).map((draw) => ({
      ...common,
      name: `${draw[0]} ${size} ${n}`,
      args: /^(choice|shuffle|permuted|multivariateNormal)$/.test(draw[0]) ? [f64([n]), f64([4]), COVARIANCE] : [],
      program: (library: Library) => program(library, draw),
    })),
  ];
}
