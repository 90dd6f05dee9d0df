//! A program's elements as one flat sequence, computed a piece at a time.
//!
//! A kernel reads arrays and pending expressions in the same way, so fusion does not change any bit of its result.

use super::copy::Grid;
use super::program::Program;
use super::tile::{Runner, Scratch, TILE, Tiling};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::{MAX_OPERANDS, Plan};
use bytemuck::Pod;

pub struct Source<'a> {
    outer: Plan,
    tiling: Tiling<'a>,
}

impl<'a> Source<'a> {
    /// The program broadcast to `shape`, which is not empty, with its axes in `order`, outermost first.
    pub fn new(program: &'a Program<'a>, shape: &[usize], order: impl IntoIterator<Item = usize>) -> Result<Self> {
        let mut outer = Plan::default();
        outer.extend(shape, order, &program.inputs);
        let columns = outer.pop();
        Ok(Self { tiling: Tiling::new(program, outer.pop(), columns)?, outer })
    }

    pub fn in_order(program: &'a Program<'a>, shape: &[usize]) -> Result<Self> {
        Self::new(program, shape, 0..shape.len())
    }

    pub fn dtype(&self) -> DType {
        self.tiling.program.dtype()
    }

    pub fn cost(&self) -> u64 {
        self.tiling.program.cost()
    }

    pub fn reader<'r>(&'r self, scratch: &'r mut Scratch) -> Reader<'r> {
        let Tiling { program, rows, columns, .. } = &self.tiling;
        let size = program.dtype().size();
        let in_memory = program.steps.is_empty() && (columns.strides[0] == size as isize || columns.len == 1);
        let contiguous = in_memory && rows.len == 1;
        Reader { source: self, runner: Runner::new(&self.tiling, scratch), size, in_memory, contiguous }
    }
}

pub struct Reader<'a> {
    source: &'a Source<'a>,
    runner: Runner<'a>,
    size: usize,
    /// Whether each row already lies in memory as it is read.
    in_memory: bool,
    contiguous: bool,
}

impl Reader<'_> {
    /// Whether the whole sequence lies in memory, so that a read may be of any length.
    pub fn is_contiguous(&self) -> bool {
        self.contiguous
    }

    /// The address of `count` elements from `start`, valid until the next read and padded as a view is.
    ///
    /// # Safety
    /// The range is within the sequence, and no longer than [`TILE`] unless the reader is contiguous.
    #[inline]
    pub unsafe fn read(&mut self, start: usize, count: usize) -> *const u8 {
        if self.contiguous {
            return self.source.tiling.program.inputs[0].data().wrapping_add(start * self.size);
        }
        // SAFETY: the caller's promises are passed on.
        unsafe { self.assemble(start, count) }
    }

    /// Hands the sequence's first `count` elements to `visit`, with each piece's position.
    ///
    /// # Safety
    /// The sequence has that many elements, of type `T`.
    pub unsafe fn each<T: Pod>(
        &mut self,
        count: usize,
        mut visit: impl FnMut(usize, &[T]) -> Result<()>,
    ) -> Result<()> {
        (0..count).step_by(TILE).try_for_each(|start| {
            let len = TILE.min(count - start);
            // SAFETY: the piece is within the sequence and at most a tile, and `read` gives that many elements.
            visit(start, unsafe { std::slice::from_raw_parts(self.read(start, len).cast(), len) })
        })
    }

    /// Splits the range into a partial row, runs of whole rows, and a partial row.
    unsafe fn assemble(&mut self, start: usize, count: usize) -> *const u8 {
        debug_assert!(count <= TILE);
        let Source { outer, tiling: Tiling { program, rows, columns, .. } } = self.source;
        let buffer = self.runner.scratch.buffer(MAX_OPERANDS);
        let mut done = 0;
        while done < count {
            let (line, column, left) = ((start + done) / columns.len, (start + done) % columns.len, count - done);
            let mut offsets = outer.locate(line / rows.len);
            rows.advance(&mut offsets, line % rows.len);
            columns.advance(&mut offsets, column);
            let width = left.min(columns.len - column);
            if self.in_memory && width == count {
                return program.inputs[0].data().wrapping_offset(offsets[0]);
            }
            let height = if width == columns.len { (left / width).min(rows.len - line % rows.len) } else { 1 };
            let target = Grid::contiguous(buffer.wrapping_add(done * self.size), width, self.size);
            // SAFETY: the rectangle is within the sequence, and within the part of the buffer not yet filled.
            unsafe { self.runner.run(&offsets, height, width, target) };
            done += height * width;
        }
        buffer
    }
}
