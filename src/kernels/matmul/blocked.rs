//! The general product: blocks sized for the caches, around a generated kernel that keeps a tile in registers.
//!
//! A block of `b` is packed into panels one tile wide. A panel stays in the first-level cache while the rows of a
//! block of `a` stream past it from the second. Small operands skip the packing.

use super::Product;
use super::tiles::{Installed, Tiles};
use crate::codegen::{Form, TileArguments, TileShape};
use crate::error::Result;
use crate::fusion::{Grid, copy_grid};
use crate::memory::{PADDING, Shared};
use crate::parallel;
use std::mem::MaybeUninit;
use std::ops::Range;

/// The most terms summed before they are added to the result.
const DEPTH: usize = 256;
/// Rows in a block of `a`; a multiple of every tile height.
const BLOCK_ROWS: usize = 120;
const B_BLOCK_BYTES: usize = 1 << 20;
const NARROW_BYTES: usize = 256;
/// Few rows of `b` at a time keep the reads from memory in streams that the processor can predict.
const STREAMING_DEPTH: usize = 24;

/// The bytes between packed rows of `a`. An odd number of cache lines stops the rows from evicting each other.
const fn a_pitch(size: usize) -> usize {
    DEPTH * size + 64
}

#[repr(align(64))]
struct Block<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

type BlockOfA = Block<{ BLOCK_ROWS * a_pitch(8) }>;

/// The rows of `c` are contiguous.
pub(super) struct Blocked {
    tiles: Tiles,
    depth: usize,
    packs_a: bool,
    packs_b: bool,
    /// Whether there is nothing to pack, block or share.
    is_one_block: bool,
}

impl Blocked {
    pub fn new(product: &Product) -> Result<Self> {
        let &Product { a, b, m, n, k, dtype, .. } = product;
        let (size, shape, is_small) = (dtype.size(), product.tile(Form::Outer), product.is_b_small());
        let TileShape { rows: height, columns: width, .. } = shape;
        let is_reused = !is_small && m > 2 * height;
        let is_strided = b.column != product.b_size() as isize && n > 1;
        // The rows of a narrow `b` lie close together already, and a few rows of `a` would not repay the copy.
        let packs_b = is_strided || (is_reused && (b.row.unsigned_abs() > NARROW_BYTES || m > BLOCK_ROWS / 2));
        let packs_a = m > height && if a.column == size as isize { n > 16 * width } else { n > 2 * width && k > 32 };
        let depth = if is_strided || is_reused || is_small { k.div_ceil(k.div_ceil(DEPTH)) } else { STREAMING_DEPTH };
        let tiles = Tiles::new(TileShape { a_pitch: packs_a.then_some(a_pitch(size)), ..shape }, m, n)?;
        let is_one_block = !packs_a && !packs_b && k <= depth && m <= BLOCK_ROWS;
        Ok(Self { tiles, depth, packs_a, packs_b, is_one_block })
    }

    /// Computes `count` products, whose operands lie `steps` bytes on from the last one's.
    ///
    /// # Safety
    /// The product has the shape and strides given to `new`, and the grids of all of them are valid and padded.
    pub unsafe fn multiply_each(&self, first: &Product, steps: [isize; 3], count: usize) {
        let (tiles, &Product { a, b, c, m, n, k, accumulates, .. }) = (self.tiles.installed(), first);
        let (TileShape { rows: height, columns: width, .. }, [a_next, b_next, c_next]) = (self.tiles.shape, steps);
        // SAFETY: the caller's promises are passed on, and the ranges are each whole product's.
        unsafe {
            if self.is_one_block && m <= height && n <= width {
                let stacked = TileArguments { a_next, b_next, c_next, ..TileArguments::new(a, b, c, k, accumulates) };
                return tiles.run(stacked, m, n, count);
            }
            for product in (0..count).map(|i| first.moved(steps.map(|step| step * i as isize))) {
                if self.is_one_block {
                    let panel = |i: usize| product.b.from(0, i * width);
                    self.tiles(&product, &tiles, product.a, 0..m, 0..n.div_ceil(width), 0..k, panel);
                } else {
                    self.multiply(&product);
                }
            }
        }
    }

    /// # Safety
    /// As for `multiply_each`.
    #[inline(never)]
    unsafe fn multiply(&self, product: &Product) {
        let &Product { b, m, n, k, .. } = product;
        let (size, width) = (product.b_size(), self.tiles.shape.columns);
        let mut block = Block::<{ B_BLOCK_BYTES + PADDING }>(MaybeUninit::uninit());
        let packed = Shared(block.0.as_mut_ptr().cast::<u8>());
        let panel_bytes = self.depth * width * size;
        let (all_panels, row_blocks) = (n.div_ceil(width), m.div_ceil(BLOCK_ROWS));
        let block_panels = if self.packs_b { B_BLOCK_BYTES / panel_bytes } else { all_panels };

        for first in (0..all_panels).step_by(block_panels) {
            let panels = block_panels.min(all_panels - first);
            // Without packing, one task covers every term, so that threads synchronize once and not after every few
            // rows of `b`.
            let round = if self.packs_b { self.depth } else { k };
            for start in (0..k).step_by(round) {
                let terms = start..k.min(start + round);
                let panel = |index: usize| Grid::contiguous(packed.at((index - first) * panel_bytes), width, size);
                if self.packs_b {
                    parallel::for_ranges(panels, (2 * panels * width * terms.len()) as u64, &|indices| {
                        let step = if b.column == size as isize { STREAMING_DEPTH } else { DEPTH };
                        for top in (0..terms.len()).step_by(step) {
                            for index in indices.clone().map(|index| first + index) {
                                let (from, to) = (b.from(start + top, index * width), panel(index).from(top, 0));
                                let (rows, columns) = (step.min(terms.len() - top), width.min(n - index * width));
                                // SAFETY: the panel is within `b`, and has its own part of the block.
                                unsafe { copy_grid(size, from, to, rows, columns) };
                            }
                        }
                    });
                }
                let cost = Product { n: n.min(panels * width), k: terms.len(), ..*product }.cost();
                let threads = parallel::threads_for(cost);
                let groups = if threads == 1 { 1 } else { (4 * threads).div_ceil(row_blocks).min(panels) };
                parallel::for_ranges(row_blocks * groups, cost, &|tasks| {
                    let tiles = self.tiles.installed();
                    let mut buffer: BlockOfA = Block(MaybeUninit::uninit());
                    for task in tasks {
                        let (top, edge) = (task / groups * BLOCK_ROWS, |group: usize| first + panels * group / groups);
                        let (rows, panels) =
                            (top..m.min(top + BLOCK_ROWS), edge(task % groups)..edge(task % groups + 1));
                        for start in terms.clone().step_by(self.depth) {
                            let panel = |index| if self.packs_b { panel(index) } else { b.from(start, index * width) };
                            let terms = start..terms.end.min(start + self.depth);
                            // SAFETY: the ranges are within the product, and each task has its own part of `c`.
                            unsafe {
                                let a = self.block_of_a(product, &rows, &terms, &mut buffer);
                                self.tiles(product, &tiles, a, rows.clone(), panels.clone(), terms, panel);
                            }
                        }
                    }
                });
            }
        }
    }

    /// Packs `rows` and `terms` of `a` into `buffer` if that pays, and gives where they are.
    ///
    /// # Safety
    /// The ranges are within the product, and no longer than a block's.
    unsafe fn block_of_a(
        &self,
        product: &Product,
        rows: &Range<usize>,
        terms: &Range<usize>,
        buffer: &mut BlockOfA,
    ) -> Grid {
        let (a, size) = (product.a.from(rows.start, terms.start), product.dtype.size());
        if !self.packs_a {
            return a;
        }
        let packed = Grid { start: buffer.0.as_mut_ptr().cast(), row: a_pitch(size) as isize, column: size as isize };
        // SAFETY: the buffer has room for this many rows and terms.
        unsafe { copy_grid(size, a, packed, rows.len(), terms.len()) };
        packed
    }

    /// # Safety
    /// The ranges are inside the product, `a` holds those `rows` and `terms`, and `panel` gives those `terms` of each
    /// panel of `b`.
    #[allow(clippy::too_many_arguments)]
    #[inline(always)]
    unsafe fn tiles(
        &self,
        product: &Product,
        tiles: &Installed,
        a: Grid,
        rows: Range<usize>,
        panels: Range<usize>,
        terms: Range<usize>,
        panel: impl Fn(usize) -> Grid,
    ) {
        let (width, accumulates) = (self.tiles.shape.columns, product.accumulates || terms.start > 0);
        for index in panels {
            let c = product.c.from(rows.start, index * width);
            let first = TileArguments::new(a, panel(index), c, terms.len(), accumulates);
            // SAFETY: the tiles lie within the operands or their padding.
            unsafe { tiles.down(&first, rows.len(), width.min(product.n - index * width)) };
        }
    }
}
