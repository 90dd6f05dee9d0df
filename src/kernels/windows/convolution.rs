//! Convolution as a matrix product of the weights and the windows, whose taps are read in place through a table.

use super::planes::{Planes, SLACK};
use super::spans::{SPAN, Spans};
use super::{Windows, plane};
use crate::codegen::{Form, TileArguments, TileShape};
use crate::error::Result;
use crate::fusion::Grid;
use crate::kernels::matmul::tiles::Tiles;
use crate::layout::View;
use crate::parallel;
use std::mem::MaybeUninit;

/// The most terms in one round, whose part of the input stays in the first-level cache.
const DEPTH: usize = 320;
/// A block of filters stays in the second-level cache.
const FILTER_BYTES: usize = 192 << 10;
const MOST_FILTERS: usize = 80;
const RUN: usize = SPAN + SLACK + 16;

pub(super) fn convolve(windows: &Windows, weights: View) -> Result<()> {
    let &Windows { input, output, slides, groups } = windows;
    let ((channels, filters), terms, size) = (windows.group(), windows.depth(), input.dtype().size());
    let planes = Planes::new(input, channels, (slides, windows.counts()), 0.0, None)?;
    let (offsets, spans) = (planes.offsets(channels)?, Spans::new(&planes, windows.counts()));
    let shape = TileShape::new(Form::Indirect, input.dtype(), filters, spans.get(0).len());
    let tiles = Tiles::new(shape, filters, shape.columns)?;
    let blocks = filters.div_ceil((FILTER_BYTES / size / terms).clamp(3 * shape.rows, MOST_FILTERS));
    let height = filters.div_ceil(blocks).next_multiple_of(shape.rows);
    let (blocks, depth) = (filters.div_ceil(height), terms.div_ceil(terms.div_ceil(DEPTH)));
    let weights = Grid::contiguous(weights.data(), terms, size);

    for images in planes.batches(input) {
        planes.load(input, images.clone());
        let tasks = images.len() * blocks * spans.count();
        let cost = tasks as u64 * (height * spans.get(0).len()) as u64 * (4 + terms as u64) / 4;
        parallel::for_ranges(tasks, cost, &|tasks| {
            let tiles = tiles.installed();
            let mut runs = MaybeUninit::<[[f64; RUN]; MOST_FILTERS]>::uninit();
            let c = Grid::contiguous(runs.as_mut_ptr().cast(), RUN, size);
            for task in tasks {
                let (span, block) = (spans.get(task % spans.count()), task / spans.count());
                let (image, top) = (images.start + block / blocks, block % blocks * height);
                let (rows, len) = (height.min(filters - top), span.len().next_multiple_of(shape.columns));
                let b = planes.windows(image - images.start).from(span.top, span.left);
                let step = if rows <= shape.rows { len } else { shape.columns };
                for left in (0..len).step_by(step) {
                    for start in (0..terms).step_by(depth) {
                        let a = weights.from(image % groups * filters + top, start);
                        let first = TileArguments::new(
                            a,
                            b.from(0, left),
                            c.from(0, left),
                            depth.min(terms - start),
                            start > 0,
                        );
                        let first = TileArguments { b_offsets: offsets[start..].as_ptr(), ..first };
                        // SAFETY: the taps lie within the planes and their slack, and the runs have room for whole tiles.
                        unsafe {
                            if step == len { tiles.across(&first, rows, len) } else { tiles.down(&first, rows, step) }
                        }
                    }
                }
                for row in 0..rows {
                    // SAFETY: the run has just been filled, and this span of this plane is the task's own.
                    unsafe { span.store(size, c.at(row, 0), plane(output, image * filters + top + row)) };
                }
            }
        });
    }
    Ok(())
}
