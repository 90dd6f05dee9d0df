import { define } from "../api/define.js";
import type { MethodArguments } from "../api/signature-types.js";
import { checkCount } from "../core/list-limits.js";
import type { NdArray } from "../core/ndarray.js";
import { integer } from "../core/values.js";
import * as distributions from "./distributions.js";
import { bytes, integers } from "./integers.js";
import { choice, permutation, permuted, shuffle } from "./sampling.js";
import { random, standardExponential, standardGamma, standardNormal } from "./standard.js";
import type { Stream } from "./stream.js";
import { dirichlet, multinomial, multivariateHypergeometric, multivariateNormal } from "./vectors.js";

/** Each takes a few hundred bytes of JavaScript's heap. */
const MOST_CHILDREN = 2 ** 20;

const spawn = define("spawn", ["generator", "nChildren"], (stream: Stream, nChildren: number): Generator[] => {
  const count = integer(nChildren, "nChildren", 0);
  checkCount(count, "children", MOST_CHILDREN);
  return stream
    .rewound()
    .spawn(count)
    .map((child) => new Generator(child));
});

type Arguments<F> = MethodArguments<F, Stream>;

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

  /** Floats in [0, 1): `random(size?, dtype?)`. With `{ out }`, it fills that array. */
  random(...args: Arguments<typeof random>): NdArray {
    return this.#call(random, args);
  }

  /**
   * Integers from `low` up to but not including `high`, or from 0 up to `low`: `integers(low, high?, size?, dtype?,
   * endpoint?)`. They are `int64` by default.
   */
  integers(...args: Arguments<typeof integers>): NdArray {
    return this.#call(integers, args);
  }

  /** Uniform bytes, which are not fit for secrets: `bytes(length)`. */
  bytes(...args: Arguments<typeof bytes>): Uint8Array {
    return this.#call(bytes, args);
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
  standardNormal(...args: Arguments<typeof standardNormal>): NdArray {
    return this.#call(standardNormal, args);
  }

  /** Numbers whose logarithms are normal: `lognormal(mean?, sigma?, size?)`. */
  lognormal(...args: Arguments<typeof distributions.lognormal>): NdArray {
    return this.#call(distributions.lognormal, args);
  }

  /** Exponential numbers of mean `scale`: `exponential(scale?, size?)`. */
  exponential(...args: Arguments<typeof distributions.exponential>): NdArray {
    return this.#call(distributions.exponential, args);
  }

  /** Exponential numbers of mean 1: `standardExponential(size?, dtype?, method?)`. `method` is `"zig"` or `"inv"`. */
  standardExponential(...args: Arguments<typeof standardExponential>): NdArray {
    return this.#call(standardExponential, args);
  }

  /** Gamma numbers of mean `shape * scale`: `gamma(shape, scale?, size?)`. */
  gamma(...args: Arguments<typeof distributions.gamma>): NdArray {
    return this.#call(distributions.gamma, args);
  }

  /** Gamma numbers of mean `shape`: `standardGamma(shape, size?, dtype?)`. */
  standardGamma(...args: Arguments<typeof standardGamma>): NdArray {
    return this.#call(standardGamma, args);
  }

  /** Beta numbers of mean `a / (a + b)`: `beta(a, b, size?)`. */
  beta(...args: Arguments<typeof distributions.beta>): NdArray {
    return this.#call(distributions.beta, args);
  }

  /** Sums of `df` squared normal numbers: `chisquare(df, size?)`. */
  chisquare(...args: Arguments<typeof distributions.chisquare>): NdArray {
    return this.#call(distributions.chisquare, args);
  }

  /** Sums of `df` squared normal numbers, whose squared means sum to `nonc`: `noncentralChisquare(df, nonc, size?)`. */
  noncentralChisquare(...args: Arguments<typeof distributions.noncentralChisquare>): NdArray {
    return this.#call(distributions.noncentralChisquare, args);
  }

  /** Fisher's F, a ratio of two chi-square numbers over their degrees of freedom: `f(dfnum, dfden, size?)`. */
  f(...args: Arguments<typeof distributions.f>): NdArray {
    return this.#call(distributions.f, args);
  }

  /** Fisher's F with a noncentral numerator: `noncentralF(dfnum, dfden, nonc, size?)`. */
  noncentralF(...args: Arguments<typeof distributions.noncentralF>): NdArray {
    return this.#call(distributions.noncentralF, args);
  }

  /** Student's t with `df` degrees of freedom: `standardT(df, size?)`. */
  standardT(...args: Arguments<typeof distributions.standardT>): NdArray {
    return this.#call(distributions.standardT, args);
  }

  /** Cauchy numbers of median 0 and scale 1: `standardCauchy(size?)`. */
  standardCauchy(...args: Arguments<typeof distributions.standardCauchy>): NdArray {
    return this.#call(distributions.standardCauchy, args);
  }

  /** Numbers that fall off exponentially on both sides of `loc`: `laplace(loc?, scale?, size?)`. */
  laplace(...args: Arguments<typeof distributions.laplace>): NdArray {
    return this.#call(distributions.laplace, args);
  }

  /** Gumbel numbers of mode `loc`, as maxima are: `gumbel(loc?, scale?, size?)`. */
  gumbel(...args: Arguments<typeof distributions.gumbel>): NdArray {
    return this.#call(distributions.gumbel, args);
  }

  /** Logistic numbers of mean `loc`: `logistic(loc?, scale?, size?)`. */
  logistic(...args: Arguments<typeof distributions.logistic>): NdArray {
    return this.#call(distributions.logistic, args);
  }

  /** Lengths of plane vectors whose parts are normal with deviation `scale`: `rayleigh(scale?, size?)`. */
  rayleigh(...args: Arguments<typeof distributions.rayleigh>): NdArray {
    return this.#call(distributions.rayleigh, args);
  }

  /** Pareto II (Lomax) numbers, which start at 0: `pareto(a, size?)`. */
  pareto(...args: Arguments<typeof distributions.pareto>): NdArray {
    return this.#call(distributions.pareto, args);
  }

  /** Numbers from 0 to 1 of density `a * x ** (a - 1)`: `power(a, size?)`. */
  power(...args: Arguments<typeof distributions.power>): NdArray {
    return this.#call(distributions.power, args);
  }

  /** Weibull numbers of shape `a` and scale 1: `weibull(a, size?)`. */
  weibull(...args: Arguments<typeof distributions.weibull>): NdArray {
    return this.#call(distributions.weibull, args);
  }

  /** Numbers from `left` to `right` whose density peaks at `mode`: `triangular(left, mode, right, size?)`. */
  triangular(...args: Arguments<typeof distributions.triangular>): NdArray {
    return this.#call(distributions.triangular, args);
  }

  /** Angles from -π to π, gathered around `mu` more tightly as `kappa` grows: `vonmises(mu, kappa, size?)`. */
  vonmises(...args: Arguments<typeof distributions.vonmises>): NdArray {
    return this.#call(distributions.vonmises, args);
  }

  /** Inverse Gaussian numbers: `wald(mean, scale, size?)`. */
  wald(...args: Arguments<typeof distributions.wald>): NdArray {
    return this.#call(distributions.wald, args);
  }

  /** The successes in `n` trials of chance `p`, as `int64`: `binomial(n, p, size?)`. */
  binomial(...args: Arguments<typeof distributions.binomial>): NdArray {
    return this.#call(distributions.binomial, args);
  }

  /** Counts of mean `lam`, as `int64`: `poisson(lam?, size?)`. */
  poisson(...args: Arguments<typeof distributions.poisson>): NdArray {
    return this.#call(distributions.poisson, args);
  }

  /** The failures before `n` successes of chance `p`, as `int64`: `negativeBinomial(n, p, size?)`. */
  negativeBinomial(...args: Arguments<typeof distributions.negativeBinomial>): NdArray {
    return this.#call(distributions.negativeBinomial, args);
  }

  /** The trials up to and including the first success of chance `p`, as `int64`: `geometric(p, size?)`. */
  geometric(...args: Arguments<typeof distributions.geometric>): NdArray {
    return this.#call(distributions.geometric, args);
  }

  /** Counts `k` from 1, with chances in proportion to `p ** k / k`, as `int64`: `logseries(p, size?)`. */
  logseries(...args: Arguments<typeof distributions.logseries>): NdArray {
    return this.#call(distributions.logseries, args);
  }

  /** Ranks `k` from 1, with chances in proportion to `k ** -a`, as `int64`: `zipf(a, size?)`. */
  zipf(...args: Arguments<typeof distributions.zipf>): NdArray {
    return this.#call(distributions.zipf, args);
  }

  /**
   * The good items among `nsample` drawn without replacement, as `int64`: `hypergeometric(ngood, nbad, nsample,
   * size?)`.
   */
  hypergeometric(...args: Arguments<typeof distributions.hypergeometric>): NdArray {
    return this.#call(distributions.hypergeometric, args);
  }

  /**
   * Normal vectors, along a last axis: `multivariateNormal(mean, cov, size?)`. Whatever `method` is given, they are
   * those of NumPy's `"cholesky"`; `cov` may be singular too.
   */
  multivariateNormal(...args: Arguments<typeof multivariateNormal>): NdArray {
    return this.#call(multivariateNormal, args);
  }

  /** Shares that sum to 1, along a last axis, with means in proportion to `alpha`: `dirichlet(alpha, size?)`. */
  dirichlet(...args: Arguments<typeof dirichlet>): NdArray {
    return this.#call(dirichlet, args);
  }

  /**
   * How often each outcome comes up in `n` trials, as `int64` along a last axis: `multinomial(n, pvals, size?)`. The
   * last outcome has whatever chance the others leave.
   */
  multinomial(...args: Arguments<typeof multinomial>): NdArray {
    return this.#call(multinomial, args);
  }

  /**
   * The items of each color among `nsample` drawn without replacement, as `int64` along a last axis:
   * `multivariateHypergeometric(colors, nsample, size?, method?)`. `method` is `"marginals"` or `"count"`.
   */
  multivariateHypergeometric(...args: Arguments<typeof multivariateHypergeometric>): NdArray {
    return this.#call(multivariateHypergeometric, args);
  }

  /**
   * A random sample of an array along `axis`. For a number `a`, of the `int32` values from 0 up to it: `choice(a,
   * size?, replace?, p?, axis?, shuffle?)`.
   */
  choice(...args: Arguments<typeof choice>): NdArray {
    return this.#call(choice, args);
  }

  /**
   * A copy of an array shuffled along `axis`. For a number `x`, the `int32` values from 0 up to it, shuffled:
   * `permutation(x, axis?)`.
   */
  permutation(...args: Arguments<typeof permutation>): NdArray {
    return this.#call(permutation, args);
  }

  /**
   * A copy with each line along `axis` shuffled by itself, or with no axis every element: `permuted(x, { axis, out })`.
   */
  permuted(...args: Arguments<typeof permuted>): NdArray {
    return this.#call(permuted, args);
  }

  /** Shuffles an array, a typed array or a list of anything in place: `shuffle(x, axis?)`. */
  shuffle(...args: Arguments<typeof shuffle>): void {
    this.#call(shuffle, args);
  }

  /** New generators whose streams are independent of this one's and of each other's: `spawn(nChildren)`. */
  spawn(...args: Arguments<typeof spawn>): Generator[] {
    return this.#call(spawn, args);
  }
}
