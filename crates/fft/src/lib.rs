//! Discrete Fourier transforms along one axis of an array in C order, on rustfft.

mod lines;
mod plans;
mod real;

use bytemuck::{Pod, cast_slice_mut};
use lines::Lines;
use numlane_link::code::BadCode;
use numlane_link::error::Result;
use numlane_link::{done, filled};
use rustfft::FftDirection::{Forward, Inverse};
use rustfft::FftNum;
use rustfft::num_complex::Complex;
use std::slice::{from_raw_parts, from_raw_parts_mut};

numlane_link::side_module!();

trait Float: FftNum + Pod + Default {
    fn of(value: f64) -> Self {
        Self::from_f64(value).unwrap_or_default()
    }
}

impl Float for f32 {}
impl Float for f64 {}

/// The flags in `kind`. They must match js/fft/transform.ts.
const INVERSE: u32 = 1;
const SINGLE: u32 = 2;
const REAL_INPUT: u32 = 4;
const REAL_OUTPUT: u32 = 8;

/// Transforms the middle axis with length `n`, from `[outer, given, inner]` to `[outer, made, inner]`, and multiplies
/// by `scale`. `made` is `n`, or for real input may be `n / 2 + 1`.
///
/// # Safety
/// `input` and `output` point to arrays of those shapes that do not overlap, with the element types that `kind` says.
/// Of the lengths, only `given` may be 0.
#[unsafe(no_mangle)]
#[rustfmt::skip]
pub unsafe extern "C" fn transform(
    input: *const u8, output: *mut u8, kind: u32,
    outer: usize, given: usize, inner: usize, n: usize, made: usize, scale: f64,
) -> i32 {
    let lines = Lines { outer, inner, given, taken: if kind & REAL_OUTPUT == 0 { n } else { n / 2 + 1 }, made };
    // SAFETY: `run` has this function's contract, and `T` is the precision that `kind` says.
    done(unsafe {
        if kind & SINGLE == 0 { run(input, output, kind, lines, n, scale) } else { run(input, output, kind, lines, n, scale as f32) }
    })
}

/// # Safety
/// As for [`transform`].
unsafe fn run<T: Float>(input: *const u8, output: *mut u8, kind: u32, lines: Lines, n: usize, scale: T) -> Result<()> {
    let (given, made) = (lines.outer * lines.given * lines.inner, lines.outer * lines.made * lines.inner);
    let inverse = kind & INVERSE != 0;
    // SAFETY: by `transform`'s contract, the arrays have these lengths and do not overlap. Each branch casts them to
    // the element types that `kind` says.
    unsafe {
        macro_rules! call {
            ($function:ident) => {
                $function(
                    from_raw_parts(input.cast(), given),
                    from_raw_parts_mut(output.cast(), made),
                    lines,
                    n,
                    inverse,
                    scale,
                )
            };
        }
        match kind & !(INVERSE | SINGLE) {
            0 => call!(complex),
            REAL_INPUT => call!(from_real),
            REAL_OUTPUT => call!(to_real),
            _ => Err(BadCode { what: "kind of transform", code: kind as usize }.into()),
        }
    }
}

fn complex<T: Float>(
    input: &[Complex<T>],
    output: &mut [Complex<T>],
    lines: Lines,
    n: usize,
    inverse: bool,
    scale: T,
) -> Result<()> {
    let plan = plans::complex(n, if inverse { Inverse } else { Forward })?;
    let mut scratch = filled(Complex::default(), plan.get_immutable_scratch_len())?;
    lines::each(lines, input, output, &mut |sources, results| {
        plan.process_immutable_with_scratch(sources, results, &mut scratch);
        if scale != T::one() {
            cast_slice_mut(results).iter_mut().for_each(|part: &mut T| *part = *part * scale);
        }
    })
}

/// The inverse transform of real input is the conjugate of its forward transform. Both are Hermitian symmetric, so only
/// half is computed.
fn from_real<T: Float>(
    input: &[T],
    output: &mut [Complex<T>],
    lines: Lines,
    n: usize,
    inverse: bool,
    scale: T,
) -> Result<()> {
    let plan = plans::real(n, Forward)?;
    let mut scratch = filled(Complex::default(), plan.scratch_len())?;
    let scale = Complex::new(scale, if inverse { -scale } else { scale });
    lines::each(lines, input, output, &mut |sources, results| {
        for (source, result) in sources.chunks(n).zip(results.chunks_mut(lines.made)) {
            let (half, rest) = result.split_at_mut(n / 2 + 1);
            plan.forward(source, half, scale, &mut scratch);
            rest.iter_mut().rev().zip(&half[1..]).for_each(|(mirror, z)| *mirror = z.conj());
        }
    })
}

fn to_real<T: Float>(
    input: &[Complex<T>],
    output: &mut [T],
    lines: Lines,
    n: usize,
    inverse: bool,
    scale: T,
) -> Result<()> {
    let plan = plans::real(n, Inverse)?;
    let mut scratch = filled(Complex::default(), plan.scratch_len())?;
    let scale = Complex::new(scale, if inverse { scale } else { -scale });
    lines::each(lines, input, output, &mut |sources, results| {
        let pairs = sources.chunks(lines.taken).zip(results.chunks_mut(n));
        pairs.for_each(|(source, result)| plan.inverse(source, result, scale, &mut scratch));
    })
}
