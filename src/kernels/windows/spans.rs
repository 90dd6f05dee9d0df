//! Cuts the windows of a plane into spans, each of which a kernel takes as one flat run.
//!
//! A span of several rows includes the padding between them. The results there are discarded when it is stored.

use super::planes::Planes;
use crate::fusion::{Grid, copy_grid};

/// The longest run.
pub(super) const SPAN: usize = 256;

pub(super) struct Spans {
    counts: [usize; 2],
    /// The windows down and across in a whole span.
    shape: [usize; 2],
    row: usize,
}

pub(super) struct Span {
    pub top: usize,
    pub left: usize,
    pub rows: usize,
    pub columns: usize,
    /// The elements from one of its rows to the next.
    pub row: usize,
}

impl Spans {
    pub fn new(planes: &Planes, counts @ [rows, columns]: [usize; 2]) -> Self {
        let row = planes.shape()[1];
        let height = if row > 2 * columns + 4 { 1 } else { (SPAN / row).max(1) };
        let even = |len: usize, most: usize| len.div_ceil(len.div_ceil(most));
        Self { counts, shape: [even(rows, height), even(columns, SPAN)], row }
    }

    pub fn count(&self) -> usize {
        self.counts[0].div_ceil(self.shape[0]) * self.counts[1].div_ceil(self.shape[1])
    }

    pub fn get(&self, index: usize) -> Span {
        let ([rows, columns], [height, width]) = (self.counts, self.shape);
        let (top, left) = (index / columns.div_ceil(width) * height, index % columns.div_ceil(width) * width);
        Span { top, left, rows: height.min(rows - top), columns: width.min(columns - left), row: self.row }
    }
}

impl Span {
    pub fn len(&self) -> usize {
        (self.rows - 1) * self.row + self.columns
    }

    /// Copies the results in `run` to their places in a plane of the output.
    ///
    /// # Safety
    /// `run` holds `len` elements of `size` bytes and is padded, and nothing else touches this span of `out`.
    pub unsafe fn store(&self, size: usize, run: *mut u8, out: Grid) {
        let (from, to) = (Grid::contiguous(run, self.row, size), out.from(self.top, self.left));
        let (rows, columns) = if self.row == self.columns { (1, self.len()) } else { (self.rows, self.columns) };
        // SAFETY: the caller vouches for both. Without padding, the rows follow each other in the output as well.
        unsafe { copy_grid(size, from, to, rows, columns) }
    }
}
