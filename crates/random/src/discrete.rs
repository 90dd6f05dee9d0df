//! The distributions of counts that have no file of their own. Each function gives a sampler for its parameters.

use crate::continuous::exponential;
use crate::gamma::Gamma;
use crate::pcg::Sampler;
use crate::poisson::{MOST_MEAN, Poisson};

/// For a large `p`, searches the cumulative distribution, which takes few steps. Otherwise rounds up an exponential
/// variate.
pub fn geometric(p: f64) -> impl Sampler<i64> {
    let is_searched = p >= 1.0 / 3.0;
    let rate = if is_searched { 0.0 } else { -(-p).ln_1p() };
    move |rng| {
        if !is_searched {
            return (exponential(rng) / rate).ceil() as i64;
        }
        let (u, mut count, mut mass, mut total) = (rng.next_f64(), 1, p, p);
        let mut step = || {
            count += i64::from(u > total);
            mass *= 1.0 - p;
            total += mass;
            // Rounding can keep the total below `u` forever, so also stop when the mass underflows.
            u > total && mass > 0.0
        };
        // Extra steps do not change the count, and taking four at a time avoids most mispredicted branches.
        while [step(), step(), step(), step()][3] {}
        count
    }
}

/// Whether the parameters are valid. The Poisson mean must stay in range out to ten standard deviations of the gamma
/// variate.
pub fn is_negative_binomial(n: f64, p: f64) -> bool {
    n > 0.0 && p > 0.0 && p <= 1.0 && (p == 1.0 || (1.0 - p) / p * (n + 10.0 * n.sqrt()) <= MOST_MEAN)
}

/// A Poisson variate whose mean is a gamma variate.
pub fn negative_binomial(n: f64, p: f64) -> impl Sampler<i64> {
    let (gamma, odds) = (Gamma::new(n), (1.0 - p) / p);
    // An infinite `n` times zero odds is NaN, which `max` turns into 0.
    move |rng| Poisson::new((odds * gamma.draw_outlined(rng)).max(0.0)).draw_outlined(rng)
}

/// Kemp's second accelerated method: a geometric variate whose probability is itself random.
pub fn log_series(p: f64) -> impl Sampler<i64> {
    let log_rest = (-p).ln_1p();
    move |rng| loop {
        let v = rng.next_f64();
        if v >= p {
            return 1;
        }
        let q = -(log_rest * rng.next_f64()).exp_m1();
        if v > q * q {
            return 1 + i64::from(v < q);
        }
        if v > 0.0 {
            return (1.0 + v.ln() / q.ln()) as i64;
        }
    }
}

/// Devroye's rejection from a Pareto distribution, cut off at the largest `int64`.
pub fn zipf(a: f64) -> impl Sampler<i64> {
    const MOST: f64 = i64::MAX as f64;
    let power = a - 1.0;
    let (b, least) = (2f64.powf(power), MOST.powf(-power));
    // Any `u` above this proposes 1 whatever the rounding, and 1 is always accepted.
    let surely_one = (1.0 + 1e-9) / b;
    let small_ranks = quick_power(1e4, -power);
    move |rng| {
        if b == f64::INFINITY {
            return 1;
        }
        loop {
            let (share, v) = (rng.next_f64(), rng.next_f64());
            let u = share * least + (1.0 - share);
            if u > surely_one {
                return 1;
            }
            // The last bits of the powers matter only for a large rank.
            let raise = if u > small_ranks { quick_power } else { f64::powf };
            let x = raise(u, -1.0 / power).floor();
            let t = raise(1.0 + 1.0 / x, power);
            if (1.0..=MOST).contains(&x) && v * x * (t - 1.0) / (b - 1.0) <= t / b {
                return x as i64;
            }
        }
    }
}

/// Quicker than `powf`, and less exact.
fn quick_power(base: f64, exponent: f64) -> f64 {
    (base.ln() * exponent).exp()
}
