//! Folds the middle axis of a three-axis sequence.
//!
//! A long axis is cut into fixed blocks, whose totals are folded by a further stage. That keeps the error of a float
//! sum logarithmic, and gives threads pieces whose results do not depend on who computed them.

use super::folds::{Fold, Loops, Rows};
use super::sequence::{Reader, Sequence};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Grid, Program, TILE, copy_grid, evaluate};
use crate::kernels::temporary::{Constant, Room};
use crate::layout::View;
use crate::memory::Shared;
use crate::parallel;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

/// Rows added in sequence before a further stage takes over.
const BLOCK_ROWS: usize = 32;

/// Pieces of a long row in one task.
const RUN: usize = 8;

const SHORT: usize = 24;

/// Narrow rows are laid side by side until they are about this wide.
const GOOD_WIDTH: usize = 128;

#[derive(Clone, Copy)]
pub struct Blocks {
    pub outer: usize,
    pub len: usize,
    pub inner: usize,
}

impl Blocks {
    /// How many are left once the middle axis is folded.
    pub fn totals(self) -> usize {
        self.outer * self.inner
    }

    /// Runs `task` on each of `0..count`, with a reader for each thread.
    pub(super) fn share(self, source: &Sequence, count: usize, task: &(dyn Fn(&mut Reader, usize) + Sync)) {
        let cost = (self.outer * self.len * self.inner) as u64 * source.cost() / 2;
        parallel::for_ranges(count, cost, &|tasks| {
            source.with_reader(|reader| tasks.for_each(|index| task(reader, index)));
        });
    }

    /// Hands `visit` runs of whole rows, with the first row's number. `inner` is 1 and a row fits in a tile.
    pub(super) fn each_row(self, source: &Sequence, visit: &(dyn Fn(Rows, usize) + Sync)) {
        let height = TILE / self.len;
        self.share(source, self.outer.div_ceil(height), &|reader, task| {
            let (first, rows) = (task * height, height.min(self.outer - task * height));
            // SAFETY: these rows are within the sequence, and together fit in a tile.
            let data = unsafe { reader.read(first * self.len, rows * self.len) };
            visit(Rows::contiguous(data, rows, self.len), first);
        });
    }

    /// Calls `visit` with runs of short rows transposed into columns, so that one vector spans several rows.
    pub(super) fn each_turned(self, source: &Sequence, visit: &(dyn Fn(Rows, usize) + Sync)) {
        let size = source.dtype().size();
        self.each_row(source, &|block, first| {
            let mut buffer = MaybeUninit::<[[f64; 2]; TILE]>::uninit();
            let turned = Grid::contiguous(buffer.as_mut_ptr().cast(), block.rows, size);
            let source = Grid::contiguous(block.data.cast_mut(), self.len, size).transposed();
            // Whole squares turn in registers; the extra rows are read from the next row or the padding, and ignored.
            let rows = if matches!(size, 4 | 8) { self.len.next_multiple_of(16 / size) } else { self.len };
            // SAFETY: the block is padded, and the buffer holds a tile of the widest elements, or four of 4-byte ones.
            unsafe { copy_grid(size, source, turned, rows, block.rows) };
            visit(Rows::contiguous(turned.start, self.len, block.rows), first);
        });
    }

    /// Whether the middle axis is so short that its elements combine one after another, however they are laid out.
    pub fn is_short(self) -> bool {
        self.len <= SHORT
    }

    /// Whether it is worth transposing rows into columns. `inner` is 1.
    pub fn turns(self) -> bool {
        self.is_short() && self.len > 1 && self.outer >= 8
    }

    /// How many rows are laid side by side.
    fn abreast(self) -> usize {
        if self.is_short() || self.inner >= GOOD_WIDTH / 2 {
            return 1;
        }
        let count = (GOOD_WIDTH / self.inner).next_multiple_of(4);
        if self.len >= 4 * count { count } else { 1 }
    }

    /// The length of the middle axis after one stage.
    pub fn next_len(self) -> usize {
        if self.inner == 1 || self.is_short() {
            self.len.div_ceil(TILE)
        } else {
            (self.len / self.abreast() / BLOCK_ROWS).max(1) * self.abreast()
        }
    }
}

/// Hands `visit` the `columns` of `rows` of the matrix at `start`, in order, as many rows at a time as can be read.
///
/// # Safety
/// The matrix is within the sequence, and `columns` fit in a tile.
pub unsafe fn each_strip(
    reader: &mut Reader,
    (start, pitch): (usize, usize),
    rows: Range<usize>,
    columns: Range<usize>,
    visit: &mut dyn FnMut(Rows, usize),
) {
    let height = if reader.is_contiguous() { rows.len() } else { (TILE / pitch).max(1) };
    for first in rows.clone().step_by(height) {
        let count = height.min(rows.end - first);
        // SAFETY: the span is part of the matrix. It is one row's columns, or whole rows within a tile, or contiguous.
        let data = unsafe { reader.read(start + first * pitch + columns.start, (count - 1) * pitch + columns.len()) };
        visit(Rows { data, rows: count, width: columns.len(), pitch }, first);
    }
}

/// One stage, writing `outer * next_len * inner` totals of the dtype that `loops` gives.
#[inline(never)] // As for `single_row`.
pub fn stage(loops: &Loops, source: &Sequence, blocks: Blocks, out: Totals) {
    let Blocks { outer, len, inner } = blocks;
    let (pieces, total) = (blocks.next_len(), |index: usize| out.at(index));
    if let Some(along_few) = loops.along_few.filter(|_| inner == 1 && blocks.turns() && len <= 4) {
        // SAFETY: the source's dtype is the one that `loops` is for, and each row has its own total.
        blocks.each_row(source, &|rows, first| unsafe { along_few(rows, total(first)) });
    } else if inner == 1 && blocks.turns() {
        // SAFETY: the source's dtype is the one that `loops` is for, and each row has its own total.
        blocks.each_turned(source, &|block, first| unsafe { (loops.down)(block, total(first), true) });
    } else if inner == 1 && pieces == 1 {
        // SAFETY: as above.
        blocks.each_row(source, &|rows, first| unsafe { (loops.along)(rows, total(first)) });
    } else if inner == 1 {
        let runs = pieces.div_ceil(RUN);
        blocks.share(source, outer * runs, &|reader, task| {
            let (row, mut piece) = (task / runs, task % runs * RUN);
            let end = pieces.min(piece + RUN);
            while piece < end {
                let width = TILE.min(len - piece * TILE);
                let count = if reader.is_contiguous() { (end.min(len / TILE) - piece).max(1) } else { 1 };
                // SAFETY: the pieces lie within one row, are one tile unless contiguous, and have their own totals.
                unsafe {
                    let data = reader.read(row * len + piece * TILE, count * width);
                    (loops.along)(Rows::contiguous(data, count, width), total(row * pieces + piece));
                }
                piece += count;
            }
        });
    } else {
        let abreast = blocks.abreast();
        let (width, height, groups) = (abreast * inner, len / abreast, pieces / abreast);
        let strips = width.div_ceil(TILE);
        blocks.share(source, outer * groups * strips, &|reader, task| {
            let (group, column) = (task / strips % groups, task % strips * TILE);
            let (start, last) = (task / strips / groups * len * inner, group + 1 == groups);
            let rows = group * BLOCK_ROWS..if last { height } else { (group + 1) * BLOCK_ROWS };
            let totals = total(task / strips * width + column);
            // SAFETY: the strip is within one outer index and has its own totals. Rows are left over only when laid
            // side by side, and are then narrower than the one strip.
            unsafe {
                let mut fold = |block: Rows, first: usize| (loops.down)(block, totals, first == group * BLOCK_ROWS);
                each_strip(reader, (start, width), rows, column..width.min(column + TILE), &mut fold);
                if last && len % abreast != 0 {
                    each_strip(reader, (start, width), height..height + 1, 0..len % abreast * inner, &mut fold);
                }
            }
        });
    }
}

/// Where a fold's totals go, side by side, and the dtype that they are wanted in.
#[derive(Clone, Copy)]
pub struct Totals<'a> {
    data: Shared<u8>,
    dtype: DType,
    room: PhantomData<&'a ()>,
}

impl<'a> Totals<'a> {
    /// # Safety
    /// For as long as this is used, `data` is padded room for the totals of any blocks that it is passed beside.
    pub unsafe fn new(data: *mut u8, dtype: DType) -> Self {
        Self { data: Shared(data), dtype, room: PhantomData }
    }

    /// `count` is the number of totals of the blocks that this will be passed beside.
    #[inline]
    pub fn within(room: &'a mut Room, dtype: DType, count: usize) -> Result<Self> {
        Ok(Self { data: Shared(room.take(dtype, count)?), dtype, room: PhantomData })
    }

    pub fn dtype(self) -> DType {
        self.dtype
    }

    pub fn at(self, index: usize) -> *mut u8 {
        self.data.at(index * self.dtype.size())
    }

    /// The totals as input to a further stage, once they are written.
    pub fn sequence(self) -> Sequence<'a> {
        // SAFETY: the room is padded, and holds every total.
        unsafe { Sequence::stored(self.data.0, self.dtype) }
    }

    fn view(self, count: &'a [usize; 1]) -> View<'a> {
        // SAFETY: the room is padded, and holds every total.
        unsafe { View::new(self.data.0, self.dtype, count, &[1]) }
    }

    /// Sets `count` totals to `values`, cast and broadcast.
    #[inline(never)]
    fn assign(self, count: usize, values: View) -> Result<()> {
        evaluate(&mut Program::of(values), self.view(&[count]))
    }

    /// Sets `count` totals to `value`.
    pub fn fill(self, count: usize, value: f64) -> Result<()> {
        self.assign(count, Constant::new(value).view())
    }
}

/// Folds the middle axis, which is not empty.
pub fn run(fold: Fold, source: &Sequence, blocks: Blocks, out: Totals) -> Result<()> {
    let loops = fold.loops(source.dtype());
    let stops_early = source.dtype() == DType::Bool && fold != Fold::Sum && blocks.totals() == 1;
    let next = Blocks { len: if stops_early { 1 } else { blocks.next_len() }, ..blocks };
    let (count, is_final) = (next.totals() * next.len, next.len == 1 && loops.total == out.dtype);
    let mut room = Room::default();
    let totals = if is_final { out } else { Totals::within(&mut room, loops.total, count)? };
    if stops_early {
        search(&loops, source, blocks.len, u8::from(fold == Fold::Max), totals);
    } else if count == 1 {
        single_row(&loops, source, blocks.len, totals);
    } else {
        stage(&loops, source, blocks, totals);
    }
    if is_final {
        Ok(())
    } else if next.len > 1 {
        run(fold, &totals.sequence(), next, out)
    } else {
        out.assign(count, totals.view(&[count]))
    }
}

/// A stage with one row of at most a tile, which has nothing to share out.
#[inline(never)] // A reader's buffers must not be part of the frame of `run`, which recurses.
fn single_row(loops: &Loops, source: &Sequence, len: usize, out: Totals) {
    // SAFETY: the row is the whole sequence, and `out` has room for its total.
    source.with_reader(|reader| unsafe { (loops.along)(Rows::contiguous(reader.read(0, len), 1, len), out.at(0)) });
}

/// `any` or `all` of a whole sequence, which stops at the first `decisive` element.
#[inline(never)] // As for `single_row`.
fn search(loops: &Loops, source: &Sequence, len: usize, decisive: u8, out: Totals) {
    source.with_reader(|reader| {
        let mut start = 0;
        while start < len {
            // Pieces start small, since the answer is often in the first few elements.
            let count = (64 + start).min(TILE).min(len - start);
            // SAFETY: the piece is at most a tile within the sequence, and `out` holds one bool.
            if unsafe {
                (loops.along)(Rows::contiguous(reader.read(start, count), 1, count), out.at(0));
                *out.at(0) == decisive
            } {
                return;
            }
            start += count;
        }
    });
}
