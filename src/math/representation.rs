//! Functions of how a number is stored. All are exact.

use super::{exponent_bias, fraction_bits, rounder};
use crate::ir::{Class, V, scalar};

/// A fraction from 1/2 to 1 and the power of two that multiplies it. Zero, infinity and NaN have power 0.
pub fn frexp(x: V) -> (V, V) {
    let (width, bias) = (fraction_bits(x), exponent_bias(x));
    let (unit, tiny) = ((1u64 << width) as f64, x.abs().lt(x.pick(f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE)));
    let bits = x.unless(tiny, x * unit).abs().reinterpret(Class::Unsigned);
    // Under the bits of `unit`, the exponent field reads as `unit` plus the exponent.
    let power = ((bits >> width).as_float() | unit) - (unit + bias - 1.0);
    let fraction = (bits & (unit - 1.0)).as_float() | 0.5 | x.sign_bit();
    let regular = x.ne(0) & x.is_finite();
    (regular.select(fraction, x), power.unless(tiny, power - f64::from(width)).only(regular))
}

/// `x 2^n` for a whole `n`.
pub fn ldexp(x: V, n: V) -> V {
    let power = ((n + (rounder(x) + exponent_bias(x))).reinterpret(Class::Unsigned) << fraction_bits(x)).as_float();
    let scale = scalar!("ldexp", Float2, f64, |x, n| libm::scalbn(x, n as i32));
    (x * power).or_call(n.abs().ge(exponent_bias(x)), scale, &[x, n])
}

/// What `trunc` drops, with the sign of `x`.
pub fn fraction(x: V) -> V {
    (x - x.trunc()).only(!x.is_infinite()).copysign(x)
}

/// The bits of the float after `x` in the direction of `y`. Each comes as its value and its bits, which for a 16-bit
/// float are not those of the value.
pub fn next_after((x, x_bits): (V, V), (y, y_bits): (V, V)) -> V {
    let sign = y_bits & y_bits.with_bits(1 << (y_bits.lane().bits() - 1));
    let moved = (x_bits - 1).unless(x.lt(y) ^ x.lt(0), x_bits + 1).unless(x.eq(0), sign | 1);
    moved.unless(x.eq(y) | y.is_nan(), y_bits).unless(x.is_nan(), x_bits)
}

/// The ones in the magnitude, added up in fields that double in width.
pub fn bit_count(x: V) -> V {
    (0..x.lane().bits().ilog2())
        .fold(x.abs().reinterpret(Class::Unsigned), |sums, stage| {
            let width = 1 << stage;
            let mask = sums.with_bits(u64::MAX / ((1 << width) + 1));
            (sums & mask) + ((sums >> width) & mask)
        })
        .reinterpret(x.lane().class)
}
