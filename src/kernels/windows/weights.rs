//! The gradient of a convolution's weights: for each filter and tap, one dot product over all the windows.

use super::planes::Planes;
use super::{Slide, Windows};
use crate::codegen::{DOT_BYTES, Form, TileArguments, TileShape};
use crate::error::Result;
use crate::fusion::Grid;
use crate::kernels::matmul::tiles::Tiles;
use crate::layout::View;
use crate::parallel;

/// The most of one plane in a round, so that a tile's planes stay in the first-level cache.
const DEPTH_BYTES: usize = 4096;

pub(super) fn gradient(windows: &Windows, weights: View) -> Result<()> {
    let &Windows { input, output, slides, groups } = windows;
    let ((channels, filters), terms, size) = (windows.group(), windows.depth(), input.dtype().size());
    let planes = Planes::new(input, input.shape()[1], (slides, windows.counts()), 0.0, None)?;
    let offsets = planes.offsets(channels)?;
    // Use two columns: any two taps can be described by one stride, but three cannot.
    let shape =
        TileShape { columns: 2, ..TileShape::new(Form::Dot { is_split: filters < 3 }, input.dtype(), filters, 2) };
    let tiles = Tiles::new(shape, filters, terms)?;
    let (weights, pairs) = (Grid::contiguous(weights.data(), terms, size), terms.div_ceil(2));
    let alone = ([Slide { taps: 1, stride: 1, dilation: 1, before: 0 }; 2], planes.shape());

    for images in planes.batches(input) {
        // The gradient is laid out as the windows are, with zeros between its rows, so that a sum runs through all.
        let gradient = Planes::new(output, output.shape()[1], alone, 0.0, Some(images.len()))?;
        planes.load(input, images.clone());
        gradient.load(output, images.clone());
        let ([rows, columns], [down, across]) = (planes.shape(), windows.counts());
        let len = ((images.len() * rows - rows + down - 1) * columns + across).max(DOT_BYTES / size);
        let rounds = len.div_ceil(DEPTH_BYTES / size);
        let edge = |round: usize| (len as u64 * round as u64 / rounds as u64) as usize;
        let a = Grid { row: gradient.channel_bytes(), ..gradient.windows(0) };
        let cost = (groups * filters * terms) as u64 * len as u64 / 4;
        parallel::for_ranges(groups * pairs, cost, &|tasks| {
            let tiles = tiles.installed();
            for (start, end) in (0..rounds).map(|round| (edge(round), edge(round + 1))) {
                for top in (0..filters).step_by(shape.rows) {
                    for (group, tap) in tasks.clone().map(|task| (task / pairs, task % pairs * 2)) {
                        let (filter, last) = (group * filters + top, (tap + 1).min(terms - 1));
                        let offset = (group * channels) as isize * planes.channel_bytes() + offsets[tap];
                        let column = offsets[last] - offsets[tap];
                        let b = Grid { start: planes.windows(0).at(0, start).wrapping_offset(offset), row: 0, column };
                        let (c, accumulates) = (weights.from(filter, tap), images.start + start > 0);
                        let arguments = TileArguments::new(a.from(filter, start), b, c, end - start, accumulates);
                        // SAFETY: the runs lie within both copies and their slack, and these weights are the task's own.
                        unsafe { tiles.run(arguments, shape.rows.min(filters - top), last + 1 - tap, 1) };
                    }
                }
            }
        });
    }
    Ok(())
}
