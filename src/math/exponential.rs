//! Writes `x` as `n ln 2 + r` with `|r| <= ln 2 / 2`, and scales a polynomial in `r` by `2^n`.

use super::{coefficients, exponent_bias, fraction_bits, polynomial, rounder};
use crate::ir::{Class, V};
use std::f64::consts::{LN_2, LOG2_E};

/// `ln 2` as a head short enough to multiply any exponent exactly, and the rest.
pub(super) fn ln2_parts(x: V) -> [f64; 2] {
    x.pick([0.693115234375, 3.194618329871446e-5], [0.6931471806019545, -4.2009150726810846e-11])
}

/// Gives `n + bias` in the low bits of an integer, and `exp(r) - 1`.
fn reduce(x: V, bias: f64) -> (V, V) {
    let magic = rounder(x) + bias;
    let shifted = x.mul_add(LOG2_E, magic);
    let n = shifted - magic;
    let [head, rest] = ln2_parts(x);
    (shifted.reinterpret(Class::Unsigned), near_zero(n.mul_add(-rest, n.mul_add(-head, x))))
}

/// `exp(r) - 1` for a reduced argument.
fn near_zero(r: V) -> V {
    (r * r).mul_add(polynomial(r, coefficients::EXP), r)
}

/// `(1 + excess) 2^n`, given `n` plus the bias. Where `far`, two factors let it overflow or turn subnormal by itself.
fn scale(exponent: V, excess: V, far: V) -> V {
    let power = |biased: V| (biased << fraction_bits(excess)).as_float();
    let twice_biased = exponent + exponent_bias(excess);
    let half = twice_biased >> 1;
    let (whole, first, second) = (power(exponent), power(half), power(twice_biased - half));
    excess.mul_add(whole, whole).unless_rare(far, excess.mul_add(first, first) * second)
}

pub fn exp(x: V) -> V {
    let far = x.abs().gt(x.pick(87, 708));
    let (exponent, excess) =
        reduce(x.unless_rare(far, x.max(x.pick(-105, -746)).min(x.pick(89, 710))), exponent_bias(x));
    scale(exponent, excess, far)
}

/// `exp(head + rest)` for a result that is a normal float, without rounding the sum first.
pub(super) fn exp_of_sum(head: V, rest: V) -> V {
    let magic = rounder(head) + exponent_bias(head);
    let shifted = (head + rest).mul_add(LOG2_E, magic);
    let (n, [ln2_head, ln2_rest]) = (shifted - magic, ln2_parts(head));
    let (large, small) = (n.mul_add(-ln2_head, head), n.mul_add(-ln2_rest, rest));
    let r = large + small;
    let excess = r + (r * r).mul_add(polynomial(r, coefficients::EXP), small - (r - large));
    (excess + 1) * (shifted.reinterpret(Class::Unsigned) << fraction_bits(head)).as_float()
}

pub fn exp2(x: V) -> V {
    let far = x.abs().gt(x.pick(125, 1021));
    let x = x.unless_rare(far, x.max(x.pick(-152, -1076)).min(x.pick(129, 1025)));
    let magic = rounder(x) + exponent_bias(x);
    let shifted = x + magic;
    scale(shifted.reinterpret(Class::Unsigned), near_zero((x - (shifted - magic)) * LN_2), far)
}

/// `(exp(x) - 1) / 2` for `x` from -40 to just past where `exp` overflows.
pub(super) fn half_expm1(x: V) -> V {
    let (exponent, excess) = reduce(x, exponent_bias(x) - 1.0);
    let factor = (exponent << fraction_bits(x)).as_float();
    excess.mul_add(factor, factor - 0.5)
}

pub fn expm1(x: V) -> V {
    (half_expm1(x.max(-40).min(x.pick(89, 710))) * 2).unless(x.abs().lt(1e-20), x)
}
