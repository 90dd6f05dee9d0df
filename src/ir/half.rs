//! 16-bit floats to and from `f32`, in integer arithmetic because wasm has no instruction for them.

use super::{Class, Lane, V};

fn bits(value: V) -> V {
    value.reinterpret(Class::Unsigned)
}

pub fn from_f16(half: V) -> V {
    let half = half.convert(Lane::U32);
    let shifted = (half & 0x7fff) << 13;
    // A subnormal is read as if its exponent were 1, and the leading one that this implies is subtracted.
    let subnormal = (shifted + (113 << 23)).as_float() - 2f64.powi(-14);
    let normal = (shifted + (112 << 23)).as_float();
    let magnitude = normal
        .unless(shifted.to_bits().lt(1 << 23), subnormal)
        .unless(shifted.to_bits().gt((31 << 23) - 1), (shifted | (255 << 23)).as_float());
    magnitude | ((half >> 15) << 31).as_float()
}

/// Rounds to nearest, halves to even.
pub fn to_f16(single: V) -> V {
    let magnitude = single.abs();
    let word = bits(magnitude);
    let normal = (word + (0xfff - (112 << 23)) + ((word >> 13) & 1)) >> 13;
    // Adding a half moves the bits of a subnormal result to the bottom of the word, already rounded.
    let subnormal = bits(magnitude + 0.5) & 0x7ff;
    let result = normal
        .unless(magnitude.lt(2f64.powi(-14)), subnormal)
        .unless(magnitude.ge(65536.0), 0x7c00)
        .unless(single.is_nan(), 0x7e00);
    (result | (bits(single.sign_bit()) >> 16)).convert(Lane::U16)
}

pub fn from_bf16(half: V) -> V {
    (half.convert(Lane::U32) << 16).as_float()
}

/// Rounds to nearest, halves to even.
pub fn to_bf16(single: V) -> V {
    let word = bits(single);
    ((word + 0x7fff + ((word >> 16) & 1)) >> 16).unless(single.is_nan(), 0x7fc0).convert(Lane::U16)
}

/// Narrows an `f64` so that rounding again to 16 bits is the same as rounding once: an inexact result is made odd.
pub fn narrow_to_odd(double: V) -> V {
    let single = double.convert(Lane::F32);
    let back = single.convert(Lane::F64);
    let word = bits(single);
    let truncated = word - word.constant(1).only(back.abs().gt(double.abs()));
    (truncated | word.constant(1).only(back.ne(double))).as_float()
}
