//! Sliding sums of products. These reuse the matrix product's kernels: the weights are a matrix of one row, and the
//! signal is a matrix whose rows overlap.

use super::dots::Dot;
use super::tiles::Tiles;
use crate::codegen::{Form, TileArguments, TileShape};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::Grid;
use crate::memory::Shared;
use crate::parallel;

/// Results in one call, so that their sums stay in the first-level cache from one row of weights to the next.
const RUN: usize = 1024;

/// Rows of elements with no gaps. An element of an image's row is `channels` from the one in the next pixel.
#[derive(Clone, Copy)]
pub struct Plane<'a, T> {
    pub elements: &'a [T],
    pub width: usize,
}

/// Writes to each row of `out` the sums for every place where the weights, which are not empty, lie wholly on `signal`.
/// `T` is the type of `dtype`, which is one that matrix products have a kernel for.
pub fn valid<T: Dot>(dtype: DType, signal: Plane<T>, weights: Plane<T>, channels: usize, out: &mut [T]) -> Result<()> {
    let (size, height) = (size_of::<T>() as isize, weights.elements.len() / weights.width);
    let len = signal.width - (weights.width - 1) * channels;
    assert!(out.len() == (signal.elements.len() / signal.width + 1 - height) * len && size == dtype.size() as isize);
    let tiles = Tiles::new(TileShape::new(Form::Outer, dtype, 1, len), 1, len)?;
    let (runs, cost) = (len.div_ceil(RUN), out.len() as u64 * weights.elements.len() as u64 / 4);
    let (count, out) = (out.len() / len * runs, Shared(out.as_mut_ptr()));
    parallel::for_ranges(count, cost, &|tasks| {
        let tiles = tiles.installed();
        let grid =
            |start: *const T| Grid { start: start.cast_mut().cast(), row: size * channels as isize, column: size };
        for (row, start) in tasks.map(|task| (task / runs, task % runs * RUN)) {
            for line in 0..height {
                let a = grid(weights.elements[line * weights.width..].as_ptr());
                let b = grid(signal.elements[(row + line) * signal.width + start..].as_ptr());
                let first = TileArguments::new(a, b, grid(out.at(row * len + start)), weights.width, line > 0);
                // SAFETY: the tiles lie within this task's part of `out`, and what they read lies within the arrays or
                // their padding (invariant 2).
                unsafe { tiles.across(&first, 1, RUN.min(len - start)) };
            }
        }
    });
    Ok(())
}

/// In one dimension, with `overhang` more places at each end where the weights lie only partly on the signal. Those
/// are summed over what is there, since padding with zeros would turn an infinite weight into NaN.
pub fn overhanging<T: Dot>(
    dtype: DType,
    signal: &[T],
    weights: &[T],
    [before, after]: [usize; 2],
    out: &mut [T],
) -> Result<()> {
    let (head, rest) = out.split_at_mut(before);
    let (middle, tail) = rest.split_at_mut(rest.len() - after);
    for (sum, missing) in head.iter_mut().rev().zip(1..) {
        *sum = T::dot(&signal[..weights.len() - missing], &weights[missing..]);
    }
    for (sum, missing) in tail.iter_mut().zip(1..) {
        *sum = T::dot(&signal[signal.len() - weights.len() + missing..], &weights[..weights.len() - missing]);
    }
    if let [only] = middle {
        *only = T::dot(signal, weights);
        return Ok(());
    }
    let plane = |elements| Plane { elements, width: elements.len() };
    valid(dtype, plane(signal), plane(weights), 1, middle)
}
