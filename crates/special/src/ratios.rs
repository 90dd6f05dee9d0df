//! Student's t and Fisher's F. Both `t² / df` and `F dfn / dfd` are the odds of a beta variable.

use crate::numeric::{Tails, density_at_zero};
use crate::{beta, gamma};
use xsf::ndtri;

/// Beyond this many degrees of freedom, a distribution equals its limiting distribution to double precision.
const AS_IF_INFINITE: f64 = 1e25;

pub fn student_below(df: f64, t: f64) -> f64 {
    match beta::ordinary_tails(0.5, 0.5 * df, t * t / df) {
        Some(tails) if t < 0.0 => 0.5 * tails.above,
        Some(tails) => 1.0 - 0.5 * tails.above,
        None => xsf::stdtr(df, t),
    }
}

pub fn student_density(df: f64, t: f64) -> f64 {
    let df = df.clamp(0.0, AS_IF_INFINITE);
    (-0.5 * ((df + 1.0) * (t * t / df).ln_1p() + df.ln()) - beta::ln_function(0.5, 0.5 * df)).exp()
}

pub fn student_quantile(df: f64, p: f64) -> f64 {
    if df > AS_IF_INFINITE {
        return ndtri(p);
    }
    let (half, beyond) = (0.5 * df, 2.0 * p.min(1.0 - p));
    // `ln(1 + t² / df)` is nearly a multiple of a normal variable's square.
    let guess = (df > 2.0).then(|| ((ndtri(p) / (df - 1.0)).powi(2) * (df - 1.5)).exp_m1());
    let odds = beta::quantile(0.5, half, Tails::from_above(beyond), guess);
    // The odds overflow before `t` does. That far out, the tail is a power of `t`.
    let far_root = || (beyond * half * beta::ln_function(0.5, half).exp()).powf(-1.0 / df);
    (if odds.is_infinite() { far_root() } else { odds.sqrt() } * df.sqrt()).copysign(p - 0.5)
}

/// `None` for arguments that are left to xsf.
pub fn ordinary_fisher_tails(dfn: f64, dfd: f64, x: f64) -> Option<Tails> {
    beta::ordinary_tails(0.5 * dfn, 0.5 * dfd, x * dfn / dfd)
}

pub fn fisher_density(dfn: f64, dfd: f64, x: f64) -> f64 {
    let [a, b] = [dfn, dfd].map(|df| 0.5 * df.clamp(0.0, AS_IF_INFINITE));
    if x == 0.0 { density_at_zero(a, 1.0) } else { (beta::ln_power(a, b, x * (a / b)) - x.ln()).exp() }
}

pub fn fisher_quantile(dfn: f64, dfd: f64, p: f64) -> f64 {
    let (a, b) = (0.5 * dfn, 0.5 * dfd);
    if a > 0.0 && b > AS_IF_INFINITE * a.max(1.0) {
        gamma::quantile(a, Tails::from_below(p)) / a
    } else if b > 0.0 && a > AS_IF_INFINITE * b.max(1.0) {
        b / gamma::quantile(b, Tails::from_above(p))
    } else {
        beta::quantile(a, b, Tails::from_below(p), None) * b / a
    }
}
