//! The product of few rows and a large `b`, which is never packed: it is read once, in long streams, where it lies.

use super::Product;
use super::tiles::Tiles;
use crate::codegen::{DOT_BYTES, Form, TileArguments, TileShape};
use crate::error::Result;
use crate::fusion::Grid;
use crate::parallel;

/// More rows than this repay packing `b`.
const MOST_ROWS: usize = 256;
const LEAST_ROW_BYTES: usize = 8 * DOT_BYTES;
const FIRST_CACHE_BYTES: usize = 32 << 10;
const SECOND_CACHE_BYTES: usize = 512 << 10;

pub(super) struct Streamed {
    tiles: Tiles,
    /// For the rounds that have the whole depth, if `b` lies in rows.
    unrolled: Option<Tiles>,
    /// The terms in one round over a block of columns, and the most columns in a block.
    depth: usize,
    width: usize,
}

impl Streamed {
    /// For a `b` that lies in columns.
    pub fn of_columns(product: &Product) -> Result<Option<Self>> {
        let &Product { a, b, m, n, k, dtype, narrow, .. } = product;
        let (size, b_size) = (dtype.size(), product.b_size());
        let lies_so = b.row == b_size as isize && a.column == size as isize && k * size >= LEAST_ROW_BYTES && n >= 4;
        // Adding up the lanes costs each element the same, and packing costs less the more rows share it.
        if !lies_so || (m > k && narrow.is_none()) {
            return Ok(None);
        }
        let shape = product.tile(Form::Dot { is_split: m == 1 });
        // A tile's rows of `a` stay in the first-level cache, and a block of `b` in the second.
        let depth = k.div_ceil(k.div_ceil(FIRST_CACHE_BYTES / (shape.rows * size)));
        let width = if m == shape.rows { n } else { SECOND_CACHE_BYTES / 2 / (depth * b_size) };
        Ok(Some(Self { tiles: Tiles::new(shape, m, n)?, unrolled: None, depth, width }))
    }

    /// For a `b` that lies in rows, as `c` does.
    pub fn of_rows(product: &Product) -> Result<Option<Self>> {
        let &Product { b, m, n, dtype, narrow, .. } = product;
        let lies_so = b.column == product.b_size() as isize && n * dtype.size() >= LEAST_ROW_BYTES;
        if !lies_so || m > MOST_ROWS || product.is_b_small() {
            return Ok(None);
        }
        // Memory is quickest in few streams, but each round reads and writes its block of `c`.
        let depth = if m == 1 && narrow.is_none() { 4 } else { 16 };
        let shape = product.tile(Form::Outer);
        let unrolled = Some(Tiles::new(TileShape { form: Form::Unrolled { depth }, ..shape }, m, n)?);
        let width = SECOND_CACHE_BYTES / (m * dtype.size());
        Ok(Some(Self { tiles: Tiles::new(shape, m, n)?, unrolled, depth: depth.into(), width }))
    }

    /// The first term, the step and the number of terms, for each round.
    fn rounds(&self, k: usize) -> impl Iterator<Item = (usize, isize, usize)> {
        // Rows of `b` are taken far apart, so that the next round continues each one's stream. An odd distance keeps them
        // from evicting each other.
        let apart =
            if self.unrolled.is_some() && k >= self.depth { k / self.depth - (k / self.depth + 1) % 2 } else { 0 };
        let (done, depth) = (apart * self.depth, self.depth);
        // Even shares leave no round too short for a dot tile.
        let count = (k - done).div_ceil(depth);
        let edge = move |round: usize| done + ((k - done) as u64 * round as u64 / count as u64) as usize;
        let rest = (0..count).map(move |round| (edge(round), 1, edge(round + 1) - edge(round)));
        (0..apart).map(move |start| (start, apart as isize, depth)).chain(rest)
    }

    /// # Safety
    /// The product has the shape and strides that this was made for, and its grids are valid and padded.
    pub unsafe fn multiply(&self, product: &Product) {
        let &Product { a, b, c, m, n, k, accumulates, .. } = product;
        let (tile, cost) = (self.tiles.shape.columns, product.cost());
        let blocks = n.div_ceil(self.width).next_multiple_of(parallel::threads_for(cost));
        let width = n.div_ceil(blocks).next_multiple_of(tile);
        parallel::for_ranges(n.div_ceil(width), cost, &|blocks| {
            let (tiles, unrolled) = (self.tiles.installed(), self.unrolled.as_ref().map(Tiles::installed));
            for left in blocks.map(|block| block * width) {
                for (start, step, depth) in self.rounds(k) {
                    let (a, b, c) = (a.from(0, start), b.from(start, left), c.from(0, left));
                    let (a, b) = (Grid { column: a.column * step, ..a }, Grid { row: b.row * step, ..b });
                    let first = TileArguments::new(a, b, c, depth, accumulates || start > 0);
                    let tiles = unrolled.as_ref().filter(|_| depth == self.depth).unwrap_or(&tiles);
                    // SAFETY: the block lies within the product, and each has its own columns of `c`.
                    unsafe { tiles.across(&first, m, width.min(n - left)) };
                }
            }
        });
    }
}
