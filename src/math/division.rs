//! Whole quotients and remainders. Float remainders are exact; integer division by zero gives zero, as in NumPy.

use super::halves;
use crate::ir::{Class, Lane, V, mul_add_is_fused, scalar};

/// `x - quotient * y` rounded once, for a positive `y` and a whole `quotient` within 1 of `x / y`.
fn left_over(x: V, quotient: V, y: V) -> V {
    if mul_add_is_fused() {
        return quotient.mul_add(-y, x);
    }
    // Dekker's product: halves of the factors multiply exactly, and so give what rounding dropped from the whole.
    let ((q1, q2), (y1, y2), product) = (halves(quotient), halves(y), quotient * y);
    let dropped = q2.mul_add(y2, q2.mul_add(y1, q1.mul_add(y2, q1.mul_add(y1, -product))));
    (x - product) - dropped
}

/// Where a quotient is too long for Dekker's product, or for NumPy's `floor_divide` to be the true floor.
fn is_long(quotient: V) -> V {
    quotient.abs().gt(quotient.pick(4e6, 1e15))
}

/// Where [`left_over`] may not be exact, or may overflow.
fn is_hard(x: V, quotient: V, y: V) -> V {
    is_long(quotient) | x.abs().max(y).gt(x.pick(1e37, 1e307))
}

/// A floored division that checks itself.
struct Floored {
    quotient: V,
    /// Never negative.
    remainder: V,
    /// Where the division rounded up to a whole number, or met a value that is not finite.
    wrong: V,
}

/// `y` is not negative. A remainder from zero to below `y` proves that the quotient is the floor.
fn floored(x: V, y: V) -> Floored {
    let quotient = (x / y).floor();
    let remainder = left_over(x, quotient, y);
    let wrong = remainder.lt(0) | !remainder.lt(y);
    Floored { quotient, remainder, wrong: if mul_add_is_fused() { wrong } else { wrong | is_hard(x, quotient, y) } }
}

/// As [`fmod`], for any values.
fn careful_fmod(a: V, b: V) -> V {
    let (x, y) = (a.abs(), b.abs());
    let quotient = (x / y).nearest();
    let nearest = left_over(x, quotient, y);
    let remainder = (nearest + y.only(nearest.lt(0))) | a.sign_bit();
    remainder.or_call(is_hard(x, quotient, y), scalar!("fmod", Float2, f64, |a, b| a % b), &[a, b])
}

/// The remainder with the sign of `a`.
pub fn fmod(a: V, b: V) -> V {
    if !mul_add_is_fused() {
        // Dekker's product is then most of the work, and checking would cost more than it saves.
        return careful_fmod(a, b);
    }
    let sign = a.sign_bit();
    let Floored { remainder, wrong, .. } = floored(a ^ sign, b.abs());
    (remainder | sign).unless_rare(wrong, careful_fmod(a, b))
}

/// Where a remainder that has the dividend's sign needs one divisor added to have the divisor's sign.
fn straddles(remainder: V, b: V) -> V {
    remainder.ne(0) & (remainder.lt(0) ^ b.lt(0))
}

/// The remainder with the sign of `b`.
pub fn modulo(a: V, b: V) -> V {
    let (sign, signed) = (b.sign_bit(), careful_fmod(a, b));
    let Floored { remainder, wrong, .. } = floored(a ^ sign, b ^ sign);
    (remainder | sign).unless_rare(wrong, (signed + b.only(straddles(signed, b))).copysign(b))
}

/// Consistent with [`modulo`], which `floor(a / b)` is not when the quotient rounds up to a whole number.
pub fn floor_divide(a: V, b: V) -> V {
    let (remainder, ratio) = (careful_fmod(a, b), a / b);
    let nearly = (a - remainder) / b - a.constant(1).only(straddles(remainder, b));
    // NumPy rounds a half down.
    let below = nearly.floor();
    let careful = (below + a.constant(1).only((nearly - below).gt(0.5))).copysign(ratio).unless(b.eq(0), ratio);
    let sign = b.sign_bit();
    let Floored { quotient, wrong, .. } = floored(a ^ sign, b ^ sign);
    quotient.unless_rare(if mul_add_is_fused() { wrong | is_long(quotient) } else { wrong }, careful)
}

/// The bits of 1.5 × 2^52. Added to them, an integer of under 51 bits is added to that float.
const OFFSET: u64 = 0x4338 << 48;

fn small_to_float(integer: V) -> V {
    let offset = integer.with_bits(OFFSET);
    (integer + offset).as_float() - offset.as_float()
}

fn small_to_integer(whole: V) -> V {
    let offset = whole.with_bits(OFFSET);
    (whole + offset).to_bits() - offset.to_bits()
}

/// Rounds toward zero.
pub fn integer_quotient(a: V, b: V) -> V {
    if a.lane().bytes == 8 {
        let signed = scalar!("64-bit division", Integer2, i64, |a, b| if b == 0 { 0 } else { a.wrapping_div(b) });
        let unsigned =
            scalar!("64-bit division", Integer2, i64, |a, b| (a as u64).checked_div(b as u64).unwrap_or(0) as i64);
        let (x, y) = (a.reinterpret(Class::Signed), b.reinterpret(Class::Signed));
        // Below 2^51 a float quotient cannot round up to a whole number that the true one is short of.
        let shift = if a.is_signed() { 1 << 50 } else { 0 };
        let shifted = ((x + x.with_bits(shift)) | (y + y.with_bits(shift))).reinterpret(Class::Unsigned);
        let is_hard = (shifted & shifted.with_bits(u64::MAX << 51)).ne(0) | y.eq(0);
        let quotient = small_to_integer((small_to_float(x) / small_to_float(y)).trunc()).reinterpret(a.lane().class);
        return quotient.or_call(is_hard, if a.is_signed() { signed } else { unsigned }, &[a, b]);
    }
    let quotient = (a / b).only(b.ne(0));
    // The most negative value over -1 wraps.
    if a.is_signed() { quotient.unless(b.eq(-1), -a) } else { quotient }
}

pub fn integer_fmod(a: V, b: V) -> V {
    (a - integer_quotient(a, b) * b).only(b.ne(0))
}

pub fn integer_modulo(a: V, b: V) -> V {
    let remainder = integer_fmod(a, b);
    remainder + b.only(straddles(remainder, b))
}

pub fn integer_floor_divide(a: V, b: V) -> V {
    let quotient = integer_quotient(a, b);
    quotient - a.constant(1).only(straddles(a - quotient * b, b) & b.ne(0))
}

/// Stein's method, on the magnitudes.
pub fn gcd(a: V, b: V) -> V {
    let function = scalar!("gcd", Integer2, i64, |a, b| {
        let (mut a, mut b) = (a as u64, b as u64);
        if a == 0 || b == 0 {
            return (a | b) as i64;
        }
        let twos = (a | b).trailing_zeros();
        (a, b) = (a >> a.trailing_zeros(), b >> b.trailing_zeros());
        while a != b {
            (a, b) = (a.min(b), a.abs_diff(b) >> a.wrapping_sub(b).trailing_zeros());
        }
        (a << twos) as i64
    });
    V::call(function, &[a, b].map(|x| x.abs().reinterpret(Class::Unsigned).convert(Lane::U64))).convert(a.lane())
}
