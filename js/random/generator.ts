import type { NdArray } from "../core/ndarray.js";
import * as distributions from "./distributions.js";
import { multivariateNormal } from "./multivariate.js";
import { choice, permutation, shuffle } from "./sampling.js";
import type { Stream } from "./stream.js";

type Arguments<F> = F extends (...args: infer All) => unknown
  ? All extends [Stream, ...infer Rest]
    ? Rest
    : never
  : never;

/**
 * A stream of random numbers, from `np.random.defaultRng`. A call that throws leaves the stream where it was.
 *
 * Parameters may be arrays, which broadcast. `size` is the result's shape; without it, numbers give a 0-d array.
 */
export class Generator {
  readonly #stream: Stream;

  /** @internal */
  constructor(stream: Stream) {
    this.#stream = stream;
  }

  #call<Result>(method: (...args: never) => Result, args: unknown[]): Result {
    return this.#stream.commit((method as (...args: unknown[]) => Result)(this.#stream, ...args));
  }

  /** Floats in [0, 1): `random(size?, dtype?)`. `{ out }` gives both its shape and its dtype. */
  random(...args: Arguments<typeof distributions.random>): NdArray {
    return this.#call(distributions.random, args);
  }

  /**
   * Integers from `low` up to but not including `high`, or from 0 up to `low`: `integers(low, high?, size?, dtype?,
   * endpoint?)`. They are `int64` by default.
   */
  integers(...args: Arguments<typeof distributions.integers>): NdArray {
    return this.#call(distributions.integers, args);
  }

  /** Floats in [low, high), by default [0, 1): `uniform(low?, high?, size?)`. */
  uniform(...args: Arguments<typeof distributions.uniform>): NdArray {
    return this.#call(distributions.uniform, args);
  }

  /** Normal numbers of mean `loc` and standard deviation `scale`: `normal(loc?, scale?, size?)`. */
  normal(...args: Arguments<typeof distributions.normal>): NdArray {
    return this.#call(distributions.normal, args);
  }

  /** Normal numbers of mean 0 and standard deviation 1: `standardNormal(size?, dtype?)`. */
  standardNormal(...args: Arguments<typeof distributions.standardNormal>): NdArray {
    return this.#call(distributions.standardNormal, args);
  }

  /** Numbers whose logarithms are normal: `lognormal(mean?, sigma?, size?)`. */
  lognormal(...args: Arguments<typeof distributions.lognormal>): NdArray {
    return this.#call(distributions.lognormal, args);
  }

  /** Exponential numbers of mean `scale`: `exponential(scale?, size?)`. */
  exponential(...args: Arguments<typeof distributions.exponential>): NdArray {
    return this.#call(distributions.exponential, args);
  }

  /** Gamma numbers of mean `shape * scale`: `gamma(shape, scale?, size?)`. */
  gamma(...args: Arguments<typeof distributions.gamma>): NdArray {
    return this.#call(distributions.gamma, args);
  }

  /** Beta numbers of mean `a / (a + b)`: `beta(a, b, size?)`. */
  beta(...args: Arguments<typeof distributions.beta>): NdArray {
    return this.#call(distributions.beta, args);
  }

  /** The successes in `n` trials of chance `p`, as `int64`: `binomial(n, p, size?)`. */
  binomial(...args: Arguments<typeof distributions.binomial>): NdArray {
    return this.#call(distributions.binomial, args);
  }

  /** Counts of mean `lam`, as `int64`: `poisson(lam?, size?)`. */
  poisson(...args: Arguments<typeof distributions.poisson>): NdArray {
    return this.#call(distributions.poisson, args);
  }

  /**
   * Normal vectors, along a last axis: `multivariateNormal(mean, cov, size?)`. Whatever `method` is given, they are
   * those of NumPy's `"cholesky"`; `cov` may be singular too.
   */
  multivariateNormal(...args: Arguments<typeof multivariateNormal>): NdArray {
    return this.#call(multivariateNormal, args);
  }

  /**
   * A sample of an array along `axis`, or of the `int32` positions under a number: `choice(a, size?, replace?, p?,
   * axis?, shuffle?)`.
   */
  choice(...args: Arguments<typeof choice>): NdArray {
    return this.#call(choice, args);
  }

  /** A copy of an array shuffled along `axis`, or the `int32` positions under a number: `permutation(x, axis?)`. */
  permutation(...args: Arguments<typeof permutation>): NdArray {
    return this.#call(permutation, args);
  }

  /** Shuffles an array, a typed array or a list of anything in place: `shuffle(x, axis?)`. */
  shuffle(...args: Arguments<typeof shuffle>): void {
    this.#call(shuffle, args);
  }
}
