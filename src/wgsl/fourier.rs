//! Fourier transforms of lengths with small factors. JavaScript makes those of other lengths from them.

use super::access::start_of;
use super::shader::ACCESS_WORK;
use super::{Operand, Shader, Temporaries};
use crate::code::BadCode;
use crate::error::Result;
use crate::layout::checked_size;

/// Larger ones would not fit a thread's registers.
const RADICES: [usize; 8] = [8, 4, 2, 3, 5, 7, 11, 13];

/// The radix of each round, if the length has no other factor.
pub fn radices(mut len: usize) -> Option<Vec<usize>> {
    let mut rounds = Vec::new();
    while len > 1 {
        let radix = RADICES.into_iter().find(|&radix| len.is_multiple_of(radix))?;
        rounds.push(radix);
        len /= radix;
    }
    Some(rounds)
}

/// With no scaling. Both arrays are contiguous `complex64`, `out` is a whole buffer, and the axis is longer than 1.
pub fn transform(
    [source, out]: [Operand; 2],
    axis: usize,
    is_inverse: bool,
    temporary: &mut Temporaries,
) -> Result<Vec<Shader>> {
    let (shape, size) = (source.view.shape(), checked_size(source.view.shape())?);
    let (len, inner) = (shape[axis], shape[axis + 1..].iter().product());
    let rounds = radices(len).ok_or(BadCode { what: "length", code: len })?;
    let targets = [out.buffer, if rounds.len() > 1 { temporary(8 * size as u64)? } else { out.buffer }];
    let (mut from, mut start, mut done, mut shaders) = (source.buffer, start_of(source.view), 1, Vec::new());
    for (round, &radix) in rounds.iter().enumerate() {
        let (mut shader, to) = (Shader::new(files!["fourier"]), targets[(rounds.len() - 1 - round) % 2]);
        shader.constant("RADIX", radix).bind("source", from, "vec2f", false).bind("out", to, "vec2f", true);
        shader.set("start", start).set("len", len).set("inner", inner).set("done", done);
        shader.set("is_inverse", is_inverse.into());
        shaders.push(shader.for_each(size / radix, 8.0 * ACCESS_WORK * radix as f64));
        (from, start, done) = (to, 0, done * radix);
    }
    Ok(shaders)
}
