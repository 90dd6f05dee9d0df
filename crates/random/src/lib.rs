//! Random numbers, in the same stream as NumPy's `default_rng`.
//!
//! An export returns 0, or a positive code that says what is wrong with its arguments. JavaScript builds the error
//! message, which keeps float formatting out of this module.
//!
//! # Safety
//!
//! Whatever takes a [`Draw`] is `unsafe`, and needs the invariant in that type's comment.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "the exports have the one contract above")]

mod binomial;
mod continuous;
mod covariance;
mod discrete;
mod distributions;
mod gamma;
mod hypergeometric;
mod integers;
mod lanes;
mod pcg;
mod poisson;
mod real;
mod sampling;
mod vectors;
mod widths;
mod ziggurat;

use hypergeometric::ITEM_LIMIT;
use integers::{Bound, Splitter, is_count, up_to, up_to_wide};
use numlane_link::error::{Error, Kind};
use numlane_link::{answer, done};
use pcg::Pcg64;
use std::slice::{from_raw_parts, from_raw_parts_mut};

numlane_link::side_module!();

/// The first argument of every export that draws, as js/random/stream.ts writes it.
///
/// Invariant: each address points to the stated number of aligned elements, and the arrays do not overlap. The output
/// has the type that the export produces, and each parameter has eight-byte elements. JavaScript guarantees this.
#[repr(C)]
pub struct Draw {
    rng: Pcg64,
    out: *mut u8,
    count: usize,
    /// Each parameter's values are cycled to the length of the output.
    parameters: [Parameter; 3],
}

#[repr(C)]
struct Parameter {
    start: *const u64,
    len: usize,
}

impl Draw {
    /// Runs `body` on a local copy of the generator, which can stay in registers. `T` must be the output's type.
    #[inline(always)]
    unsafe fn with<T, R>(&mut self, body: impl FnOnce(&mut Pcg64, &mut [T]) -> R) -> R {
        // SAFETY: by `Draw`'s invariant, `out` points to `count` elements of `T` that nothing else overlaps.
        let out = unsafe { from_raw_parts_mut(self.out.cast(), self.count) };
        self.rng.aside(|rng| body(rng, out))
    }

    /// `P` is `u64` or `f64`.
    unsafe fn parameter<'a, P>(&self, which: usize) -> &'a [P] {
        // SAFETY: by `Draw`'s invariant, the parameter has `len` eight-byte elements. No caller keeps the slice after
        // its export returns.
        unsafe { from_raw_parts(self.parameters[which].start.cast(), self.parameters[which].len) }
    }

    /// Fills the output. Returns 0, or `i + 1` if `prepare` rejected the parameters at position `i`.
    #[inline(always)]
    unsafe fn fill<const N: usize, P: Copy, S, T>(
        &mut self,
        prepare: impl Fn([P; N]) -> Option<S>,
        draw: impl FnMut(&S, &mut Pcg64) -> T,
    ) -> i32 {
        self.fill_and_finish(prepare, draw, |_, _| ())
    }

    /// As `fill`, but then applies `finish` to each element in a separate loop. Unlike drawing, that loop can use SIMD.
    #[inline(always)]
    unsafe fn fill_and_finish<const N: usize, P: Copy, S, T>(
        &mut self,
        prepare: impl Fn([P; N]) -> Option<S>,
        mut draw: impl FnMut(&S, &mut Pcg64) -> T,
        finish: impl Fn([P; N], &mut T),
    ) -> i32 {
        let parameters: [&[P]; N] = std::array::from_fn(|which| self.parameter(which));
        self.with(|rng, out| {
            let run = if parameters.iter().all(|each| each.len() == 1) { out.len().max(1) } else { 1 };
            let mut places = [0; N];
            for (position, elements) in out.chunks_mut(run).enumerate() {
                let values = std::array::from_fn(|which| {
                    let (parameter, place) = (parameters[which], places[which]);
                    places[which] = if place + 1 == parameter.len() { 0 } else { place + 1 };
                    parameter[place]
                });
                let Some(prepared) = prepare(values) else { return position as i32 + 1 };
                for element in &mut *elements {
                    *element = draw(&prepared, rng);
                }
                for element in elements {
                    finish(values, element);
                }
            }
            0
        })
    }
}

/// # Safety
/// `entropy` points to `len` words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seed(rng: &mut Pcg64, entropy: *const u32, len: usize) -> i32 {
    // SAFETY: the caller guarantees that `entropy` points to `len` words.
    *rng = Pcg64::new(unsafe { from_raw_parts(entropy, len) });
    0
}

/// `bits` is the dtype's width, and 1 for `bool`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn integers(
    draw: &mut Draw,
    low: usize,
    high: usize,
    endpoint: bool,
    bits: u32,
    signed: bool,
) -> i32 {
    let (Ok(low), Ok(high), 1 | 8 | 16 | 32 | 64) = (Bound::from_code(low), Bound::from_code(high), bits) else {
        // The message omits the bad code, which would add number formatting to this module.
        let message = "numlane has a bug: a bound's kind or width is not valid".into();
        return done(Err(Error { kind: Kind::Internal, message }));
    };
    let least: i128 = if signed { -1 << (bits - 1) } else { 0 };
    let above = least + (1 << bits);
    let prepare = |[first, last]: [u64; 2]| {
        let (first, last) = (low.read(first)?, high.read(last)? - i128::from(!endpoint));
        (least <= first && first <= last && last < above).then_some((first as u64, (last - first) as u64))
    };
    let mut splitter = Splitter::default();
    let mut narrow = |&(first, top): &(u64, u64), rng: &mut Pcg64| {
        (first as u32).wrapping_add(splitter.up_to(top as u32, bits, rng))
    };
    match bits {
        64 => draw.fill(prepare, |&(first, top), rng| first.wrapping_add(up_to_wide(top, rng))),
        32 => draw.fill(prepare, |&(first, top), rng| (first as u32).wrapping_add(up_to(top as u32, rng))),
        16 => draw.fill(prepare, |range, rng| narrow(range, rng) as u16),
        _ => draw.fill(prepare, |range, rng| narrow(range, rng) as u8),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn permutation(draw: &mut Draw, length: usize) -> i32 {
    draw.with(|rng, out| sampling::permutation(rng, length, out));
    0
}

/// The output is no longer than `population`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn distinct(draw: &mut Draw, population: usize, shuffle: bool) -> i32 {
    done(draw.with(|rng, out| sampling::distinct(rng, population, shuffle, out)))
}

/// The first parameter is the weights. Their sum must be within `tolerance` of 1, and `tolerance` must be below 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn weighted(draw: &mut Draw, tolerance: f64, replace: bool) -> i32 {
    let weights = draw.parameter(0);
    if let Some(fault) = sampling::fault_in(weights, tolerance, if replace { 0 } else { draw.count }) {
        return fault as i32 + 1;
    }
    let choose = if replace { sampling::weighted } else { sampling::weighted_distinct };
    done(draw.with(|rng, out| choose(rng, weights, out)))
}

/// The parameter is `alpha`, which is as long as a row of the output. An error code is 1 plus the index of a negative
/// element.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn dirichlet(draw: &mut Draw) -> i32 {
    let alpha = draw.parameter::<f64>(0);
    if let Some(position) = alpha.iter().position(|&a| a < 0.0) {
        return position as i32 + 1;
    }
    done(draw.with(|rng, out| vectors::dirichlet(rng, alpha, out)))
}

/// The parameters are the number of trials for each row, and the probabilities in rows of `width`, which is not 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn multinomial(draw: &mut Draw, width: usize) -> i32 {
    let (trials, chances) = (draw.parameter(0), draw.parameter(1));
    if let Some(fault) = vectors::multinomial_fault(trials, chances, width) {
        return fault as i32 + 1;
    }
    done(draw.with(|rng, out| vectors::multinomial(rng, trials, chances, width, out)))
}

/// The parameter is the count of each color. An error code selects a message from the list in js/random/vectors.ts.
#[unsafe(export_name = "multivariateHypergeometric")]
pub unsafe extern "C" fn multivariate_hypergeometric(draw: &mut Draw, sample: f64, by_items: bool) -> i32 {
    // With `by_items` every item is listed, which takes 400 MB at this limit.
    const LISTED_LIMIT: u32 = 100_000_000;
    let colors = draw.parameter::<f64>(0);
    let total: f64 = colors.iter().sum();
    let faults = [
        !colors.iter().all(|&count| is_count(count)),
        total >= if by_items { LISTED_LIMIT } else { ITEM_LIMIT }.into(),
        sample > total,
    ];
    if let Some(fault) = faults.iter().position(|&found| found) {
        return fault as i32 + 1;
    }
    done(draw.with(|rng, out| vectors::colors(rng, colors, total as u32, sample as u32, by_items, out)))
}

/// Returns 0, or 1 if `cov` is not a covariance matrix.
///
/// # Safety
/// `cov` and `root` point to `n` by `n` matrices that do not overlap.
#[unsafe(export_name = "squareRoot")]
pub unsafe extern "C" fn square_root(cov: *const f64, root: *mut f64, n: usize, tolerance: f64) -> i32 {
    // SAFETY: the caller guarantees that both matrices have `n * n` elements and do not overlap.
    let (cov, root) = unsafe { (from_raw_parts(cov, n * n), from_raw_parts_mut(root, n * n)) };
    answer(covariance::square_root(cov, n, tolerance, root).map(|valid| usize::from(!valid)))
}
