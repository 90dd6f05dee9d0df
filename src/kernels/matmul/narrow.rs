//! Products whose `b` is `float16`, `bfloat16` or of 8-bit integers, which is read without a converted copy.

use super::real;
use crate::codegen::Narrow;
use crate::dtype::DType::{self, *};
use crate::error::Result;
use crate::fusion::{Program, evaluate};
use crate::kernels::checks::each_piece;
use crate::kernels::temporary::{Constant, Temporary};
use crate::kernels::vector::sum;
use crate::layout::{self, Shape, Strides, View};
use crate::ops::id;

/// A smaller `b` is quick to convert.
const LEAST_SIZE: u64 = 4096;
/// With more rows than this, converting `b` once is quicker than converting it in every tile.
const MOST_ROWS: u64 = 256;

pub(super) fn kind_of(dtype: DType) -> Option<Narrow> {
    match dtype {
        F16 => Some(Narrow::Float16),
        BF16 => Some(Narrow::BFloat16),
        I8 => Some(Narrow::Int8),
        U8 => Some(Narrow::Uint8),
        _ => None,
    }
}

fn scale(source: View, exponent: i32, out: View) -> Result<()> {
    let factor = Constant::new(2f64.powi(exponent));
    let mut program = Program::of(source);
    let input = program.add_input(factor.view());
    program.then(const { id("multiply") }, Some(input), F32, F32);
    evaluate(&mut program, out)
}

fn is_finite(halves: View) -> Result<bool> {
    const INFINITY: u16 = 0x7c00;
    let mut order: Shape = (0..halves.shape().len()).collect();
    layout::sort_outermost_first(&mut order, halves.strides());
    let (shape, strides): (Shape, Strides) = order.iter().map(|&i| (halves.shape()[i], halves.strides()[i])).unzip();
    let mut largest = 0;
    // SAFETY: the same elements are seen as their bits, and `u16` is the type of `U16`.
    unsafe {
        let bits = View::new(halves.data(), U16, &shape, &strides);
        each_piece(bits, bits.shape(), U16, &mut |_, piece: &[u16]| {
            largest = piece.iter().fold(largest, |largest: u16, bits| largest.max(bits & INFINITY));
            Ok(())
        })?;
    }
    Ok(largest < INFINITY)
}

/// Tries to fill the contiguous `c` with the product. If it gives `false`, the caller must convert `b` instead.
pub(super) fn multiply(a: View, b: View, c: View, is_b_finite: &mut bool) -> Result<bool> {
    let (b_size, inner) = (layout::size(b.shape()), a.shape()[a.shape().len() - 1] as u64);
    let suits = c.dtype() == F32 && b_size >= LEAST_SIZE && layout::size(c.shape()) * inner <= MOST_ROWS * b_size;
    let Some(exponent) = kind_of(b.dtype()).filter(|_| suits).map(Narrow::exponent) else { return Ok(false) };
    if b.dtype() == F16 && !*is_b_finite {
        *is_b_finite = is_finite(b)?;
        if !*is_b_finite {
            return Ok(false);
        }
    }
    // Scaling up comes first and scaling down last, so the only harm is an overflow, which shows in the result.
    let scaled = Temporary::new(F32, a.shape())?;
    scale(a, (-exponent).max(0), scaled.view())?;
    real(scaled.view(), b, c)?;
    if exponent > 0 {
        scale(c, -exponent, c)?;
    }
    // SAFETY: `c` is contiguous, and has just been filled.
    let elements = unsafe { std::slice::from_raw_parts(c.data().cast::<f32>(), layout::size(c.shape()) as usize) };
    Ok(exponent == 0 || sum(elements).is_finite())
}
