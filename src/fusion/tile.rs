//! Runs a program over one rectangle of elements.
//!
//! Generated loops read and write contiguous elements only. An operand laid out otherwise goes through a buffer small
//! enough to stay in the first-level cache, so one loop serves every layout.

use super::copy::{Grid, copy_grid};
use super::program::Program;
use crate::codegen::{Entry, Kernel};
use crate::error::Result;
use crate::layout::{Axis, MAX_OPERANDS, Offsets, View};
use crate::memory::PADDING;
use std::mem::MaybeUninit;

/// The most elements that a buffer holds.
pub const TILE: usize = 2048;

/// Rows at least this long are worth a kernel call each. Shorter ones are joined in buffers.
pub(super) const LONG_ROW: usize = 48;

/// A buffer for each operand. It lives on the stack, and only the parts in use are touched.
#[repr(align(64))]
pub struct Scratch(MaybeUninit<[[u8; 16 * TILE + 5 * PADDING]; MAX_OPERANDS + 1]>);

impl Default for Scratch {
    #[inline(always)]
    fn default() -> Self {
        Self(MaybeUninit::uninit())
    }
}

impl Scratch {
    pub fn buffer(&mut self, index: usize) -> *mut u8 {
        self.0.as_mut_ptr().cast::<u8>().wrapping_add(index * (size_of::<Self>() / (MAX_OPERANDS + 1)))
    }
}

/// A program with its two innermost axes, and the kernel that suits them.
pub(super) struct Tiling<'a> {
    pub program: &'a Program<'a>,
    pub rows: Axis,
    pub columns: Axis,
    by_row: bool,
    /// One bit for each input that repeats one element through a kernel call.
    uniform: u32,
    /// One bit for each input that must be copied to a buffer.
    pub buffered: u32,
    /// `None` for a plain copy.
    kernel: Option<Kernel>,
}

/// Whether copying the inputs' rows to buffers would take longer than a kernel call for each row, as in a stencil.
fn is_costly_to_join(program: &Program, rows: &Axis, columns: &Axis) -> bool {
    /// Both costs are in units of the time to copy one byte.
    const ROW_COPY: usize = 128;
    const KERNEL_CALL: usize = 768;
    let copying = |(i, input): (usize, &View)| {
        let (row, bytes) = (rows.strides[i], columns.len * input.dtype().size());
        let is_copied = row != 0 && row != bytes as isize && columns.strides[i] == input.dtype().size() as isize;
        if is_copied { ROW_COPY + bytes } else { 0 }
    };
    // A row's last elements take a slower loop, so a costly program makes a call for each row dearer.
    columns.len >= LONG_ROW / 3
        && program.inputs.iter().enumerate().map(copying).sum::<usize>() >= KERNEL_CALL + 16 * program.cost() as usize
}

impl<'a> Tiling<'a> {
    pub fn new(program: &'a Program<'a>, rows: Axis, columns: Axis) -> Result<Self> {
        let by_row = columns.len >= LONG_ROW || rows.len == 1 || is_costly_to_join(program, &rows, &columns);
        let mut tiling = Self { program, rows, columns, by_row, uniform: 0, buffered: 0, kernel: None };
        for (i, input) in program.inputs.iter().enumerate() {
            let (row, column) = (tiling.rows.strides[i], tiling.columns.strides[i]);
            if column == 0 && (by_row || row == 0) {
                tiling.uniform |= 1 << i;
            } else if !tiling.is_contiguous(row, column, input.dtype().size()) {
                tiling.buffered |= 1 << i;
            }
        }
        if !program.steps.is_empty() {
            tiling.kernel = Some(program.kernel(tiling.uniform)?);
        }
        Ok(tiling)
    }

    /// Whether the elements of one kernel call would be side by side.
    pub fn is_contiguous(&self, row: isize, column: isize, size: usize) -> bool {
        column == size as isize && (self.by_row || row == column.wrapping_mul(self.columns.len as isize))
    }
}

/// The state with which one thread runs tiles.
pub(super) struct Runner<'a> {
    tiling: &'a Tiling<'a>,
    entry: Option<Entry>,
    pub scratch: &'a mut Scratch,
    /// What each buffer holds, so that a broadcast input is laid out once and not for every tile.
    held: [(isize, usize, usize); MAX_OPERANDS],
}

impl<'a> Runner<'a> {
    pub fn new(tiling: &'a Tiling<'a>, scratch: &'a mut Scratch) -> Self {
        Self { tiling, entry: tiling.kernel.as_ref().map(Kernel::entry), scratch, held: [(0, 0, 0); MAX_OPERANDS] }
    }

    /// Computes the tile whose first element is at `offsets` in the inputs.
    ///
    /// # Safety
    /// The tile is not empty, lies within the inputs and `out`, and has at most [`TILE`] elements unless no operand
    /// needs a buffer.
    pub unsafe fn run(&mut self, offsets: &Offsets, rows: usize, columns: usize, out: Grid) {
        let tiling = self.tiling;
        let (inputs, size) = (&tiling.program.inputs, tiling.program.dtype().size());
        let input = |i: usize| Grid {
            start: inputs[i].data().wrapping_offset(offsets[i]),
            row: tiling.rows.strides[i],
            column: tiling.columns.strides[i],
        };
        let Some(entry) = self.entry else {
            // SAFETY: the tile lies within both views, which are padded and do not overlap (invariants 1 to 3).
            return unsafe { copy_grid(size, input(0), out, rows, columns) };
        };

        let mut grids = [out; MAX_OPERANDS];
        for (i, view) in inputs.iter().enumerate() {
            grids[i] = input(i);
            if tiling.buffered >> i & 1 == 1 {
                let buffer = Grid::contiguous(self.scratch.buffer(i), columns, view.dtype().size());
                if std::mem::replace(&mut self.held[i], (offsets[i], rows, columns)) != self.held[i] {
                    // SAFETY: the tile lies within the input (invariants 1 and 2) and fits the buffer.
                    unsafe { copy_grid(view.dtype().size(), grids[i], buffer, rows, columns) };
                }
                grids[i] = buffer;
            }
        }
        let direct = tiling.is_contiguous(out.row, out.column, size) || (rows == 1 && out.column == size as isize);
        if !direct {
            grids[inputs.len()] = Grid::contiguous(self.scratch.buffer(inputs.len()), columns, size);
        }

        let (calls, count) = if tiling.by_row { (rows, columns) } else { (1, rows * columns) };
        let mut pointers = [out.start; MAX_OPERANDS];
        for row in 0..calls {
            for (pointer, grid) in pointers.iter_mut().zip(&grids[..=inputs.len()]) {
                *pointer = grid.at(row, 0);
            }
            // SAFETY: each pointer leads to `count` contiguous elements, or one where the kernel expects that, and
            // padding follows them (invariant 2).
            unsafe { entry(pointers.as_mut_ptr().cast(), count) };
        }
        if !direct {
            // SAFETY: the buffer is padded, and the tile lies within `out`.
            unsafe { copy_grid(size, grids[inputs.len()], out, rows, columns) };
        }
    }
}
