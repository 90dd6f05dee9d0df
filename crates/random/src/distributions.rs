//! The table of scalar distributions. Each row has the parameters, NumPy's check on them, and the sampler.

use crate::Draw;
use crate::binomial::Binomial;
use crate::continuous::{self, chi_square, exponential, fisher, noncentral_chi_square, normal, open_uniform};
use crate::discrete;
use crate::gamma::{Beta, Gamma};
use crate::hypergeometric::{Hypergeometric, ITEM_LIMIT};
use crate::integers::is_count;
use crate::lanes::{ln, power};
use crate::pcg::{Pcg64, Sampler};
use crate::poisson::{MOST_MEAN, Poisson};
use crate::ziggurat::{EXPONENTIAL, EXPONENTIAL_SINGLE, NORMAL, NORMAL_SINGLE};

/// Makes an export of each row. The sampler is built once for each set of parameters. An optional closure after it
/// transforms each draw into the result.
macro_rules! distributions {
    ($($name:literal($($parameter:ident),*) $(if $is_valid:expr)? => $sampler:expr $(, |$x:ident| $result:expr)?;)*) => {$(
        const _: () = {
            #[unsafe(export_name = $name)]
            #[allow(unused_variables, reason = "a row need not use a parameter in both steps")]
            unsafe extern "C" fn export(draw: &mut Draw) -> i32 {
                let prepare = |[$($parameter),*]: [f64; _]| (true $(&& $is_valid)?).then(|| sampler($sampler));
                draw.fill_and_finish(prepare, |sampler, rng| sampler(rng), |[$($parameter),*], element| {
                    $(let $x: f64 = *element; *element = $result;)?
                })
            }
        };
    )*};
}

/// Returns its argument. It lets the compiler infer the type of a closure's parameter.
fn sampler<T>(closure: impl Sampler<T>) -> impl Sampler<T> {
    closure
}

/// Makes a sampler from precomputed state and a function that draws with it.
fn using<S, T>(prepared: S, draw: impl Fn(&S, &mut Pcg64) -> T) -> impl Sampler<T> {
    move |rng| draw(&prepared, rng)
}

/// As in NumPy, NaN passes and gives NaN.
fn not_negative(x: f64) -> bool {
    x.is_sign_positive() || x.is_nan()
}

/// NaN passes here too.
fn positive(x: f64) -> bool {
    x > 0.0 || x.is_nan()
}

fn is_urn(good: f64, bad: f64, sample: f64) -> bool {
    is_count(good) && is_count(bad) && is_count(sample) && good.max(bad) < ITEM_LIMIT.into() && sample <= good + bad
}

distributions! {
    "uniform"(low, high) if (0.0..f64::INFINITY).contains(&(high - low))
        => using(high - low, move |range, rng| low + range * rng.next_f64());
    "uniformSingle"() => |rng| rng.next_f32();
    "normal"(loc, scale) if not_negative(scale) => using(&*NORMAL, move |layers, rng| loc + scale * layers.normal(rng));
    "lognormal"(mean, sigma) if not_negative(sigma)
        => using(&*NORMAL, |layers, rng| layers.normal(rng)), |z| (mean + sigma * z).exp();
    "normalSingle"() => using(&*NORMAL_SINGLE, |layers, rng| layers.normal_single(rng));
    "exponential"(scale) if not_negative(scale)
        => using(&*EXPONENTIAL, move |layers, rng| scale * layers.exponential(rng));
    "exponentialSingle"() => using(&*EXPONENTIAL_SINGLE, |layers, rng| layers.exponential_single(rng));
    // `0.0 - x` never gives -0, as `-x` would.
    "inverseExponential"() => |rng| rng.next_f64(), |u| 0.0 - ln(1.0 - u);
    "inverseExponentialSingle"() => |rng| (0.0 - ln(1.0 - f64::from(rng.next_f32()))) as f32;
    "gamma"(shape, scale) if not_negative(shape) && not_negative(scale)
        => using(Gamma::new(shape), move |gamma, rng| scale * gamma.draw(rng));
    "gammaSingle"(shape) if not_negative(shape) => using(Gamma::new(shape as f32), Gamma::draw);
    "beta"(a, b) if positive(a) && positive(b) => using(Beta::new(a, b), Beta::draw);
    "chisquare"(df) if positive(df) => chi_square(df);
    "noncentralChisquare"(df, nonc) if positive(df) && not_negative(nonc) => noncentral_chi_square(df, nonc);
    "f"(dfnum, dfden) if positive(dfnum) && positive(dfden) => fisher(chi_square(dfnum), dfnum, dfden);
    "noncentralF"(dfnum, dfden, nonc) if positive(dfnum) && positive(dfden) && not_negative(nonc)
        => fisher(noncentral_chi_square(dfnum, nonc), dfnum, dfden);
    "standardT"(df) if positive(df) => continuous::student(df);
    "standardCauchy"() => |rng| normal(rng) / normal(rng);
    "laplace"(loc, scale) if not_negative(scale)
        => open_uniform, |u| loc + scale * ln(2.0 * if u < 0.5 { u } else { 1.0 - u }).copysign(u - 0.5);
    "gumbel"(loc, scale) if not_negative(scale) => open_uniform, |u| loc - scale * ln(-ln(1.0 - u));
    "logistic"(loc, scale) if not_negative(scale) => open_uniform, |u| loc + scale * ln(u / (1.0 - u));
    "rayleigh"(scale) if not_negative(scale) => exponential, |e| scale * (2.0 * e).sqrt();
    "pareto"(a) if positive(a) => exponential, |e| (e / a).exp_m1();
    "power"(a) if positive(a) => |rng| -(-exponential(rng)).exp_m1(), |u| power(u, 1.0 / a);
    "weibull"(a) if not_negative(a) => move |rng| if a == 0.0 { 0.0 } else { exponential(rng) }, |e| power(e, 1.0 / a);
    "triangular"(left, mode, right) if !(left > mode || mode > right || left == right)
        => continuous::triangular(left, mode, right);
    "vonmises"(mu, kappa) if not_negative(kappa) => continuous::von_mises(mu, kappa);
    "wald"(mean, scale) if positive(mean) && positive(scale) => continuous::wald(mean, scale);

    "binomial"(n, p) if is_count(n) && (0.0..=1.0).contains(&p) => using(Binomial::new(n, p), Binomial::draw);
    "negativeBinomial"(n, p) if discrete::is_negative_binomial(n, p) => discrete::negative_binomial(n, p);
    "poisson"(mean) if (0.0..=MOST_MEAN).contains(&mean) => using(Poisson::new(mean), Poisson::draw);
    "geometric"(p) if p > 0.0 && p <= 1.0 => discrete::geometric(p);
    "logseries"(p) if (0.0..1.0).contains(&p) => discrete::log_series(p);
    "zipf"(a) if a > 1.0 => discrete::zipf(a);
    "hypergeometric"(good, bad, n) if is_urn(good, bad, n)
        => using(Hypergeometric::new(good as u32, bad as u32, n as u32), |urn, rng| i64::from(urn.draw(rng)));
}
