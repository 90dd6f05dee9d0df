//! Recursive filters, polyphase resampling and the search for peaks, on lines in C order.
//!
//! Every export relies on invariant S: each address points to an aligned array of the shape and type that the export
//! names, and no result overlaps another result or an input. An empty array may have any address.

mod filter;
mod peaks;
mod polyphase;

use filter::Cascade;
use num_complex::Complex64;
use numlane_link::code::BadCode;
use numlane_link::{answer, done};
use polyphase::Rates;
use std::slice::{from_raw_parts, from_raw_parts_mut};

numlane_link::side_module!();

/// The codes for a signal's dtype. They must match js/signal/kernels.ts.
const FLOAT64: u32 = 0;
const FLOAT32: u32 = 1;
const COMPLEX128: u32 = 2;

/// # Safety
/// Invariant S.
unsafe fn input<'a, T>(address: *const u8, len: usize) -> &'a [T] {
    // SAFETY: invariant S.
    if len == 0 { &[] } else { unsafe { from_raw_parts(address.cast(), len) } }
}

/// # Safety
/// Invariant S.
unsafe fn output<'a, T>(address: *mut u8, len: usize) -> &'a mut [T] {
    // SAFETY: invariant S.
    if len == 0 { &mut [] } else { unsafe { from_raw_parts_mut(address.cast(), len) } }
}

/// Filters `x` into `y`, both `[lines, n]`. Each of the `sections` rows of `coefficients` has a numerator of `nb` terms
/// and a denominator of `na`. `zi` and `zf` are `[sections, lines, max(nb, na) - 1]` if `has_state`, and else empty.
/// Coefficients and states are in double precision.
///
/// # Safety
/// Invariant S. None of `sections`, `nb` and `na` is 0.
#[unsafe(no_mangle)]
#[rustfmt::skip]
pub unsafe extern "C" fn filter(
    kind: u32, sections: usize, nb: usize, na: usize, lines: usize, n: usize, has_state: bool,
    coefficients: *const u8, x: *const u8, zi: *const u8, y: *mut u8, zf: *mut u8,
) -> i32 {
    let states = if has_state { sections * lines * (nb.max(na) - 1) } else { 0 };
    macro_rules! run {
        ($sample:ty, $wide:ty) => {{
            // SAFETY: invariant S.
            let (rows, x, zi, y, zf) = unsafe {(
                input::<$wide>(coefficients, sections * (nb + na)), input::<$sample>(x, lines * n), input(zi, states),
                output(y, lines * n), output(zf, states),
            )};
            Cascade::new(rows, nb, na).and_then(|cascade| cascade.run(lines, x, zi, y, zf))
        }};
    }
    done(match kind {
        FLOAT64 => run!(f64, f64),
        FLOAT32 => run!(f32, f64),
        COMPLEX128 => run!(Complex64, Complex64),
        _ => Err(BadCode { what: "kind of signal", code: kind as usize }.into()),
    })
}

/// `y[i] = Σ h[offset + i * down - k * up] * x[k]`, from `[lines, n]` to `[lines, made]`. `h`, `x` and `y` have the
/// same real type.
///
/// # Safety
/// Invariant S. None of the counts is 0, and `offset` is a whole number.
#[unsafe(no_mangle)]
#[rustfmt::skip]
pub unsafe extern "C" fn resample(
    kind: u32, taps: usize, lines: usize, n: usize, made: usize, up: usize, down: usize, offset: f64,
    h: *const u8, x: *const u8, y: *mut u8,
) -> i32 {
    let (rates, given, results) = (Rates { up, down, offset: offset as i64 }, lines * n, lines * made);
    // SAFETY: invariant S.
    done(unsafe {
        match kind {
            FLOAT64 => polyphase::resample::<f64>(input(h, taps), rates, lines, input(x, given), output(y, results)),
            FLOAT32 => polyphase::resample::<f32>(input(h, taps), rates, lines, input(x, given), output(y, results)),
            _ => Err(BadCode { what: "kind of signal", code: kind as usize }.into()),
        }
    })
}

/// Returns the number of local maxima in `n` doubles. It writes their midpoints and edges to `i32` arrays of length
/// `n / 2 + 1`.
///
/// # Safety
/// Invariant S.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn maxima(n: usize, x: *const u8, middle: *mut u8, left: *mut u8, right: *mut u8) -> i32 {
    // SAFETY: invariant S.
    answer(Ok(unsafe { peaks::maxima(input(x, n), [middle, left, right].map(|list| output(list, n / 2 + 1))) }))
}

/// Sets the byte in `keep` for each peak that is not within `distance` of a higher peak that is kept.
///
/// # Safety
/// Invariant S. Each array has `count` elements. `peaks` is ascending, and `order` lists its indices from the lowest
/// peak to the highest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spaced(count: usize, distance: f64, peaks: *const u8, order: *const u8, keep: *mut u8) -> i32 {
    // SAFETY: invariant S.
    unsafe { peaks::spaced(input(peaks, count), input(order, count), distance, output(keep, count)) };
    0
}

/// Finds the bases of `count` peaks among `n` doubles, at most `reach` away. Positions are `i32`.
///
/// # Safety
/// Invariant S.
#[unsafe(no_mangle)]
#[rustfmt::skip]
pub unsafe extern "C" fn bases(
    n: usize, count: usize, reach: usize, x: *const u8, peaks: *const u8, left: *mut u8, right: *mut u8,
) -> i32 {
    // SAFETY: invariant S.
    done(unsafe { peaks::bases(input(x, n), input(peaks, count), reach, output(left, count), output(right, count)) })
}

/// Finds where `n` doubles fall to `heights` on each side of `count` peaks. Peaks and bases are `i32`, the rest
/// doubles.
///
/// # Safety
/// Invariant S.
#[unsafe(no_mangle)]
#[rustfmt::skip]
pub unsafe extern "C" fn crossings(
    n: usize, count: usize, x: *const u8, peaks: *const u8, heights: *const u8,
    left_bases: *const u8, right_bases: *const u8, left: *mut u8, right: *mut u8,
) -> i32 {
    // SAFETY: invariant S.
    done(unsafe {
        let bases = [input(left_bases, count), input(right_bases, count)];
        let (left, right) = (output(left, count), output(right, count));
        peaks::crossings(input(x, n), input(peaks, count), input(heights, count), bases, left, right)
    })
}
