//! Sliding sums of products. A tile of the result is the weights, as a matrix of one row, times the signal seen as a
//! matrix whose rows overlap, so the kernels of the matrix product serve.

use super::blocked::tile_kernel;
use super::dots::Dot;
use crate::codegen::{Kernel, TileArguments};
use crate::dtype::DType;
use crate::error::Result;
use crate::memory::Shared;
use crate::parallel;

/// Tiles in one call, so that their sums stay in the first-level cache from one row of weights to the next.
const RUN: usize = 64;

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
    let (len, tile) = (signal.width - (weights.width - 1) * channels, 6 * 16 / size_of::<T>());
    assert!(out.len() == (signal.elements.len() / signal.width + 1 - height) * len && size == dtype.size() as isize);
    let kernels = [tile_kernel(dtype, 1, tile, false)?, tile_kernel(dtype, 1, len % tile, false)?];
    let (runs, cost) = (len.div_ceil(RUN * tile), out.len() as u64 * weights.elements.len() as u64 / 4);
    let (count, out) = (out.len() / len * runs, Shared(out.as_mut_ptr()));
    parallel::for_ranges(count, cost, &|tasks| {
        let entries = kernels.each_ref().map(|kernel| kernel.as_ref().map(Kernel::entry));
        for (row, start) in tasks.map(|task| (task / runs, task % runs * RUN * tile)) {
            let whole = RUN.min((len - start) / tile);
            let parts = [(start, whole), (start + whole * tile, usize::from(whole < RUN))];
            for (entry, (start, count)) in entries.into_iter().zip(parts).filter(|(_, (_, count))| *count > 0) {
                for (line, entry) in (0..height).filter_map(|line| Some((line, entry?))) {
                    let mut arguments = TileArguments {
                        a: weights.elements[line * weights.width..].as_ptr().cast(),
                        a_row: 0,
                        a_column: size,
                        b: signal.elements[(row + line) * signal.width + start..].as_ptr().cast(),
                        b_row: size * channels as isize,
                        b_next: size * tile as isize,
                        c: out.at(row * len + start).cast(),
                        c_row: size * tile as isize,
                        depth: weights.width,
                        accumulate: line,
                    };
                    // SAFETY: the tiles lie within this task's part of `out`, and what they read lies within the
                    // arrays or their padding (invariant 2).
                    unsafe { entry((&raw mut arguments).cast(), count) };
                }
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
