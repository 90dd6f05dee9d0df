//! The continuous distributions that take more than a line. Each function gives a sampler for its parameters.

use crate::gamma::Gamma;
use crate::pcg::{Pcg64, Sampler};
use crate::poisson::{MOST_MEAN, Poisson};
use crate::ziggurat::{EXPONENTIAL, NORMAL};
use std::f64::consts::{PI, TAU};

/// A uniform variate in (0, 1), so that its logarithm is finite.
#[inline(always)]
pub fn open_uniform(rng: &mut Pcg64) -> f64 {
    loop {
        let u = rng.next_f64();
        if u > 0.0 {
            return u;
        }
    }
}

/// A shared, non-inlined copy of the ziggurat's loop, for the distributions that spend their time elsewhere.
#[inline(never)]
pub fn normal(rng: &mut Pcg64) -> f64 {
    NORMAL.normal(rng)
}

/// Not inlined, for the same reason as `normal`.
#[inline(never)]
pub fn exponential(rng: &mut Pcg64) -> f64 {
    EXPONENTIAL.exponential(rng)
}

pub fn triangular(left: f64, mode: f64, right: f64) -> impl Sampler<f64> {
    let base = right - left;
    let (share, areas) = ((mode - left) / base, [(mode - left) * base, (right - mode) * base]);
    move |rng| {
        let u = rng.next_f64();
        // Indexing avoids a branch that cannot be predicted.
        let side = usize::from(u <= share);
        [right - ((1.0 - u) * areas[1]).sqrt(), left + (u * areas[0]).sqrt()][side]
    }
}

pub fn chi_square(df: f64) -> impl Sampler<f64> {
    let gamma = Gamma::new(df / 2.0);
    move |rng| 2.0 * gamma.draw_outlined(rng)
}

pub fn student(df: f64) -> impl Sampler<f64> {
    let (gamma, scale) = (Gamma::new(df / 2.0), (df / 2.0).sqrt());
    move |rng| scale * normal(rng) / gamma.draw_outlined(rng).sqrt()
}

/// For `df > 1`, this is the square of a shifted normal variate, plus a central chi-square with `df - 1` degrees of
/// freedom. Otherwise it is a Poisson mixture of central chi-squares. If the Poisson count would overflow, the first
/// method is used anyway, since `df` is then lost in rounding.
pub fn noncentral_chi_square(df: f64, nonc: f64) -> impl Sampler<f64> {
    let is_mixture = (df <= 1.0 || df.is_nan()) && nonc / 2.0 <= MOST_MEAN;
    let mixture = is_mixture.then(|| Poisson::new(nonc / 2.0));
    let (central, shift) = (chi_square(if nonc == 0.0 { df } else { (df - 1.0).max(0.0) }), nonc.sqrt());
    move |rng| match &mixture {
        _ if nonc == 0.0 => central(rng),
        _ if nonc.is_nan() => nonc,
        Some(poisson) => chi_square(df + 2.0 * poisson.draw_outlined(rng) as f64)(rng),
        None => central(rng) + (normal(rng) + shift).powi(2),
    }
}

pub fn fisher(above: impl Sampler<f64>, dfnum: f64, dfden: f64) -> impl Sampler<f64> {
    let below = chi_square(dfden);
    move |rng| above(rng) * dfden / (below(rng) * dfnum)
}

/// Michael, Schucany and Haas's method, which picks one of two roots. This form of the root cannot round below zero.
pub fn wald(mean: f64, scale: f64) -> impl Sampler<f64> {
    move |rng| {
        let z = normal(rng);
        let root = mean * (1.0 - 2.0 / (1.0 + (1.0 + 4.0 * scale / (mean * z * z)).sqrt()));
        [mean * mean / root, root][usize::from(rng.next_f64() <= mean / (mean + root))]
    }
}

/// Best and Fisher's rejection from a wrapped Cauchy. A tiny `kappa` gives a uniform variate, and a huge one a normal.
pub fn von_mises(mu: f64, kappa: f64) -> impl Sampler<f64> {
    let tau = 1.0 + (1.0 + 4.0 * kappa * kappa).sqrt();
    let rho = (tau - (2.0 * tau).sqrt()) / (2.0 * kappa);
    // For a small `kappa`, `rho` loses its digits to cancellation, so a series is used instead.
    let r = if kappa < 1e-5 { 1.0 / kappa + kappa } else { (1.0 + rho * rho) / (2.0 * rho) };
    move |rng| {
        if kappa.is_nan() {
            return kappa;
        }
        if kappa < 1e-8 {
            return PI * (2.0 * rng.next_f64() - 1.0);
        }
        if kappa > 1e6 {
            let angle = mu + kappa.recip().sqrt() * normal(rng);
            return if angle.abs() > PI { wrapped(angle) } else { angle };
        }
        loop {
            let z = (PI * rng.next_f64()).cos();
            let cosine = (1.0 + r * z) / (r + z);
            let (c, v) = (kappa * (r - cosine), rng.next_f64());
            if c * (2.0 - c) >= v || (c / v).ln() + 1.0 >= c {
                return wrapped(mu + cosine.clamp(-1.0, 1.0).acos().copysign(rng.next_f64() - 0.5));
            }
        }
    }
}

/// Wraps an angle into [-π, π].
fn wrapped(angle: f64) -> f64 {
    let turned = angle.abs() + PI;
    (if turned < TAU { turned } else { turned % TAU } - PI) * angle.signum()
}
