//! Logarithms and powers with no branch or table, so that a loop over them compiles to SIMD.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E};

/// ln 2 as a high and a low part. The high part has few bits, so that its product with an exponent is exact.
const LN_2: [f64; 2] = [2_977_044_471.0 / 4_294_967_296.0, 1.908_214_929_270_587_7e-10];
/// Adding this to a small number leaves the nearest integer in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// Takes the coefficients lowest first. It sums the even and odd terms separately, which halves the latency.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [[f64; 2]; N]) -> f64 {
    let [mut even, mut odd] = coefficients[N - 1];
    for [a, b] in coefficients[..N - 1].iter().rev() {
        (even, odd) = (even * (x * x) + a, odd * (x * x) + b);
    }
    even + odd * x
}

/// Uses the series of artanh, and is within 2 ULP. `x` must be positive and normal; 0 gives about -709.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const SERIES: [[f64; 2]; 5] = [
        [2.0 / 3.0, 2.0 / 5.0],
        [2.0 / 7.0, 2.0 / 9.0],
        [2.0 / 11.0, 2.0 / 13.0],
        [2.0 / 15.0, 2.0 / 17.0],
        [2.0 / 19.0, 2.0 / 21.0],
    ];
    // x is (1 + f) 2^k, with 1 + f within a factor of √2 of 1.
    let exponent = (x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i64 >> 52) as u64;
    let f = f64::from_bits(x.to_bits().wrapping_sub(exponent << 52)) - 1.0;
    let k = f64::from_bits(ROUNDER.to_bits().wrapping_add(exponent)) - ROUNDER;
    let s = f / (2.0 + f);
    k * LN_2[0] + (f - (s * (f - s * s * polynomial(s * s, SERIES)) - k * LN_2[1]))
}

/// Uses the Taylor series, and is within 2 ULP.
#[inline(always)]
fn exp(x: f64) -> f64 {
    const SERIES: [[f64; 2]; 6] = [
        [1.0 / 2.0, 1.0 / 6.0],
        [1.0 / 24.0, 1.0 / 120.0],
        [1.0 / 720.0, 1.0 / 5040.0],
        [1.0 / 40_320.0, 1.0 / 362_880.0],
        [1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
        [1.0 / 479_001_600.0, 1.0 / 6_227_020_800.0],
    ];
    let x = x.clamp(-746.0, 710.0);
    let k = x * LOG2_E + ROUNDER - ROUNDER;
    let r = x - k * LN_2[0] - k * LN_2[1];
    // 2^k is applied as two factors, since it can be out of range when the result is not.
    let two_to = |whole: f64| f64::from_bits((whole + (ROUNDER + 1023.0)).to_bits() << 52);
    let half = 0.5 * k + ROUNDER - ROUNDER;
    (1.0 + (r + r * r * polynomial(r, SERIES))) * two_to(half) * two_to(k - half)
}

/// `base` must be valid for `ln`. The error in ULP is about the magnitude of the result's logarithm.
#[inline(always)]
pub fn power(base: f64, exponent: f64) -> f64 {
    exp(ln(base) * exponent)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pcg::Pcg64;

    #[test]
    fn they_are_within_two_ulp() {
        let is_close = |a: f64, b: f64| a.to_bits().abs_diff(b.to_bits()) <= 2;
        let mut rng = Pcg64::new(&[1]);
        for scale in (0..100_000).map(|i| [1e-9, 2.0, 1400.0, 1600.0][i % 4]) {
            let x = (rng.next_f64() - 0.5) * scale;
            assert!(is_close(exp(x), x.exp()), "exp({x})");
            assert!(!x.exp().is_normal() || is_close(ln(x.exp()), x.exp().ln()), "ln({})", x.exp());
        }
        assert!(exp(f64::NAN).is_nan());
    }
}
