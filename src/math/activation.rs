//! Activations, in forms that neither overflow nor cancel at extreme inputs.

use super::error_function::normal_cdf;
use super::{exp, expm1, log1p};
use crate::ir::V;

pub fn sigmoid(x: V) -> V {
    let decayed = exp(x | -0.0);
    decayed.unless(x.gt(0), 1) / (decayed + 1)
}

pub fn softplus(x: V) -> V {
    x.max(0) + log1p(exp(x | -0.0))
}

pub fn softsign(x: V) -> V {
    let bounded = x.max(-1e30).min(1e30);
    bounded / (bounded.abs() + 1)
}

pub fn elu(x: V) -> V {
    expm1(x).unless(x.gt(0), x)
}

pub fn selu(x: V) -> V {
    const SCALE: f64 = 1.0507009873554805;
    const ALPHA: f64 = 1.6732632423543772;
    (expm1(x) * (SCALE * ALPHA)).unless(x.gt(0), x * SCALE)
}

/// `x` times a weight that vanishes faster than `x` grows. A zero weight gives zero even for an infinite `x`.
fn gated(x: V, weight: V) -> V {
    (x * weight).unless(weight.eq(0), x.sign_bit())
}

pub fn swish(x: V, beta: V) -> V {
    gated(x, sigmoid(x * beta))
}

/// Rounding `x²` costs about `x²` ULP in the lower tail, as rounding `x` itself would.
pub fn gelu(x: V) -> V {
    gated(x, normal_cdf(x, exp(x * x * -0.5)))
}

/// The usual `tanh` approximation, with `(1 + tanh u) / 2` written as `sigmoid 2u`.
pub fn approximate_gelu(x: V) -> V {
    const TWICE_ROOT_2_OVER_PI: f64 = 1.5957691216057308;
    gated(x, sigmoid(x * (x * x).mul_add(0.044715 * TWICE_ROOT_2_OVER_PI, TWICE_ROOT_2_OVER_PI)))
}
