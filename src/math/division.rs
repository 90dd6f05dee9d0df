//! Whole quotients and remainders. Float remainders are exact; integer division by zero gives zero, as in NumPy.

use super::halves;
use crate::ir::{Class, Lane, V, scalar};

/// The remainder with the sign of `a`.
pub fn fmod(a: V, b: V) -> V {
    let (x, y) = (a.abs(), b.abs());
    let quotient = (x / y).nearest();
    // Dekker's product: halves of the factors multiply exactly, and so give what rounding dropped from the whole.
    let ((q1, q2), (y1, y2), product) = (halves(quotient), halves(y), quotient * y);
    let dropped = q2.mul_add(y2, q2.mul_add(y1, q1.mul_add(y2, q1.mul_add(y1, -product))));
    let nearest = (x - product) - dropped;
    let remainder = (nearest + y.only(nearest.lt(0))) | a.sign_bit();
    let hard = quotient.gt(x.pick(4e6, 1e15)) | x.max(y).gt(x.pick(1e37, 1e307));
    remainder.or_call(hard, scalar!("fmod", Float2, f64, |a, b| libm::fmod(a, b)), &[a, b])
}

/// Where a remainder with the dividend's sign must move by one divisor to take the divisor's.
fn straddles(remainder: V, b: V) -> V {
    remainder.ne(0) & (remainder.lt(0) ^ b.lt(0))
}

/// The remainder with the sign of `b`.
pub fn modulo(a: V, b: V) -> V {
    let remainder = fmod(a, b);
    (remainder + b.only(straddles(remainder, b))).copysign(b)
}

/// Consistent with [`modulo`], which `floor(a / b)` is not when the quotient rounds up to a whole number.
pub fn floor_divide(a: V, b: V) -> V {
    let (remainder, quotient) = (fmod(a, b), a / b);
    let whole = ((a - remainder) / b - a.constant(1).only(straddles(remainder, b))).nearest();
    whole.copysign(quotient).unless(b.eq(0), quotient)
}

/// Rounds toward zero.
pub fn integer_quotient(a: V, b: V) -> V {
    if a.lane().bytes == 8 {
        let signed = scalar!("64-bit division", Integer2, i64, |a, b| if b == 0 { 0 } else { a.wrapping_div(b) });
        let unsigned =
            scalar!("64-bit division", Integer2, i64, |a, b| (a as u64).checked_div(b as u64).unwrap_or(0) as i64);
        return V::call(if a.is_signed() { signed } else { unsigned }, &[a, b]);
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
