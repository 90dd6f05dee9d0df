// NumPy's global generator does not exist here. Its functions only throw, and show the call to write in their place.
// They are left out of the declarations, so that TypeScript refuses them and the reference does not list them.

import { describe } from "../core/values.js";

const RNG = "np.random.defaultRng()";

/** Shows the arguments as source code, with a placeholder for an array or an object. */
const shown = (args: readonly unknown[]): string =>
  args
    .slice(0, 8)
    .map((arg) =>
      describe(arg)
        .replace(/an object \(\w*Array\)/g, "array")
        .replace(/an object \(.*?\)/g, "{ ... }"),
    )
    .join(", ");

const method = (name: string) => (args: readonly unknown[]) => `${RNG}.${name}(${shown(args)})`;
/** For the functions that take each axis's length as an argument. */
const shaped = (name: string) => (args: readonly unknown[]) => method(name)(args.length > 1 ? [args] : args);
const seeding = (args: readonly unknown[]): string =>
  `const rng = np.random.defaultRng(${shown(args)}), and draw with the methods of rng`;

/** Any name that is not listed is also a method of `Generator`, with the same arguments. */
const REPLACEMENTS: Record<string, (args: readonly unknown[]) => string> = {
  rand: shaped("random"),
  randn: shaped("standardNormal"),
  randint: method("integers"),
  randomIntegers: (args) => `${RNG}.integers(${shown(args.length === 1 ? [1, ...args] : args)}, { endpoint: true })`,
  randomSample: method("random"),
  ranf: method("random"),
  sample: method("random"),
  seed: seeding,
  RandomState: seeding,
  getState: () => seeding([0]),
  setState: () => seeding([0]),
};

function refusal(name: string): () => never {
  // Not an arrow, so that `new RandomState()` reaches the message too.
  return function refuse(...args: unknown[]): never {
    const call = (REPLACEMENTS[name] ?? method(name))(args);
    throw new TypeError(`np.random.${name} is NumPy's legacy interface, which numlane lacks; write ${call}`);
  };
}

/** @internal */
// biome-ignore format: a name on each line would fill a screen.
export const {
  beta, binomial, bytes, chisquare, choice, dirichlet, exponential, f, gamma, geometric, getState, gumbel,
  hypergeometric, laplace, logistic, lognormal, logseries, multinomial, multivariateNormal, negativeBinomial,
  noncentralChisquare, noncentralF, normal, pareto, permutation, poisson, power, rand, randint, randn, random,
  randomIntegers, randomSample, RandomState, ranf, rayleigh, sample, seed, setState, shuffle, standardCauchy,
  standardExponential, standardGamma, standardNormal, standardT, triangular, uniform, vonmises, wald, weibull, zipf,
} = new Proxy<Record<string, () => never>>({}, { get: (_, name: string) => refusal(name) });
