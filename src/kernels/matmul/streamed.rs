//! The product of a few rows and a large `b`. `b` is not packed, but read once in place, in long sequential streams.

use super::Product;
use super::tiles::Tiles;
use crate::codegen::{DOT_BYTES, Form, TileArguments, TileShape};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::Grid;
use crate::memory::{PADDING, Shared};
use crate::parallel;
use std::mem::MaybeUninit;
use std::ops::AddAssign;

/// More rows than this repay packing `b`, and so do fewer if its own rows are short.
const MOST_ROWS: usize = 256;
const LEAST_ROW_BYTES: usize = 8 * DOT_BYTES;
const FIRST_CACHE_BYTES: usize = 32 << 10;
const SECOND_CACHE_BYTES: usize = 512 << 10;
/// Splitting rows of `b` among threads would halve the speed of its streams. So if `c` is at most `SHARE_BYTES`,
/// threads split the terms of the sums instead. The number of shares is fixed, since it decides the order of addition.
const SHARES: usize = 4;
const SHARE_BYTES: usize = 64 << 10;
const LEAST_SHARED_ROUNDS: usize = 4 * SHARES;

pub(super) struct Streamed {
    tiles: Tiles,
    /// For the rounds that have the whole depth, if `b` lies in rows.
    unrolled: Option<Tiles>,
    /// The terms in one round over a block of columns, and the most columns in a block.
    depth: usize,
    width: usize,
    shares: usize,
}

impl Streamed {
    /// For a `b` that lies in columns.
    pub fn of_columns(product: &Product) -> Result<Option<Self>> {
        let &Product { a, b, m, n, k, dtype, narrow, .. } = product;
        let (size, b_size) = (dtype.size(), product.b_size());
        let lies_so = b.row == b_size as isize && a.column == size as isize && k * size >= LEAST_ROW_BYTES && n >= 4;
        // A dot tile sums its lanes for each element, at a fixed cost, while packing gets cheaper as more rows share
        // it.
        if !lies_so || (m > k && narrow.is_none()) {
            return Ok(None);
        }
        let shape = product.tile(Form::Dot { is_split: m == 1 });
        // A tile's rows of `a` stay in the first-level cache, and a block of `b` in the second.
        let depth = k.div_ceil(k.div_ceil(FIRST_CACHE_BYTES / (shape.rows * size)));
        let width = if m == shape.rows { n } else { SECOND_CACHE_BYTES / 2 / (depth * b_size) };
        Ok(Some(Self { tiles: Tiles::new(shape, m, n)?, unrolled: None, depth, width, shares: 1 }))
    }

    /// For a `b` that lies in rows, as `c` does.
    pub fn of_rows(product: &Product) -> Result<Option<Self>> {
        let &Product { b, m, n, k, dtype, narrow, .. } = product;
        let lies_so = b.column == product.b_size() as isize && n * dtype.size() >= LEAST_ROW_BYTES;
        if !lies_so || m > MOST_ROWS.min(n / 2) || product.is_b_small() {
            return Ok(None);
        }
        // Memory is quickest in few streams, but each round reads and writes its block of `c`.
        let depth = if m == 1 && narrow.is_none() { 4 } else { 12 };
        let shape = product.tile(Form::Outer);
        let unrolled = Some(Tiles::new(TileShape { form: Form::Unrolled { depth }, ..shape }, m, n)?);
        let width = SECOND_CACHE_BYTES / (m * dtype.size());
        let (depth, is_short) = (usize::from(depth), n <= SHARE_BYTES / (m * dtype.size()));
        let shares = if is_short && dtype.is_inexact() && k >= LEAST_SHARED_ROUNDS * depth { SHARES } else { 1 };
        Ok(Some(Self { tiles: Tiles::new(shape, m, n)?, unrolled, depth, width, shares }))
    }

    /// The first term, the step and the number of terms, for each round of one share.
    fn rounds(&self, k: usize, share: usize) -> impl Iterator<Item = (usize, isize, usize)> {
        // Rows of `b` are taken far apart, so that the next round continues each one's stream. An odd distance keeps them
        // from evicting each other.
        let apart =
            if self.unrolled.is_some() && k >= self.depth { k / self.depth - (k / self.depth + 1) % 2 } else { 0 };
        let (done, depth) = (apart * self.depth, self.depth);
        // Even parts leave no round too short for a dot tile.
        let count = if share + 1 == self.shares { (k - done).div_ceil(depth) } else { 0 };
        let edge = move |round: usize| done + ((k - done) as u64 * round as u64 / count as u64) as usize;
        let rest = (0..count).map(move |round| (edge(round), 1, edge(round + 1) - edge(round)));
        let starts = apart * share / self.shares..apart * (share + 1) / self.shares;
        starts.map(move |start| (start, apart as isize, depth)).chain(rest)
    }

    /// # Safety
    /// The product has the shape and strides that this was made for, and its grids are valid and padded.
    pub unsafe fn multiply(&self, product: &Product) {
        let &Product { a, b, c, m, n, k, dtype, accumulates, .. } = product;
        let (tile, cost) = (self.tiles.shape.columns, product.cost());
        let threads = parallel::threads_for(cost);
        // Blocks get smaller toward the end, so that no thread waits long for another to finish.
        let tapers = threads > 1 && self.unrolled.is_none();
        let blocks = n.div_ceil(self.width).next_multiple_of(threads.div_ceil(self.shares)) << usize::from(tapers);
        let edge = |block: usize| {
            let rest = |len: usize| (len as u64 * (blocks - block) as u64 / blocks as u64) as usize;
            (n - if tapers { rest(rest(n)) } else { rest(n) }).next_multiple_of(tile).min(n)
        };
        let mut room = MaybeUninit::<[[u128; (SHARE_BYTES + PADDING) / 16]; SHARES - 1]>::uninit();
        let room = Shared(room.as_mut_ptr().cast::<u8>());
        let sums = |share: usize| match share {
            0 => c,
            _ => Grid::contiguous(room.at((share - 1) * (SHARE_BYTES + PADDING)), n, dtype.size()),
        };
        parallel::for_ranges(blocks * self.shares, cost, &|tasks| {
            let (tiles, unrolled) = (self.tiles.installed(), self.unrolled.as_ref().map(Tiles::installed));
            for (block, share) in tasks.map(|task| (task / self.shares, task % self.shares)) {
                let (left, right) = (edge(block), edge(block + 1));
                for (round, (start, step, depth)) in self.rounds(k, share).enumerate() {
                    let (a, b, c) = (a.from(0, start), b.from(start, left), sums(share).from(0, left));
                    let (a, b) = (Grid { column: a.column * step, ..a }, Grid { row: b.row * step, ..b });
                    let first = TileArguments::new(a, b, c, depth, round > 0 || (accumulates && share == 0));
                    let tiles = unrolled.as_ref().filter(|_| depth == self.depth).unwrap_or(&tiles);
                    // SAFETY: the block lies within the product, and each task has its own columns of its share's sums.
                    unsafe { tiles.across(&first, m, right - left) };
                }
            }
        });
        let add_row = if dtype == DType::F32 { add_to::<f32> } else { add_to::<f64> };
        for share in 1..self.shares {
            // SAFETY: every share has a round, which filled its sums, and only floats are shared.
            (0..m).for_each(|row| unsafe { add_row(c.at(row, 0), sums(share).at(row, 0), n) });
        }
    }
}

/// # Safety
/// Both lead to `count` elements, and they are apart.
unsafe fn add_to<T: AddAssign + Copy>(sums: *mut u8, terms: *const u8, count: usize) {
    // SAFETY: the caller vouches for both.
    let (sums, terms) = unsafe {
        (std::slice::from_raw_parts_mut(sums.cast::<T>(), count), std::slice::from_raw_parts(terms.cast::<T>(), count))
    };
    sums.iter_mut().zip(terms).for_each(|(sum, &term)| *sum += term);
}
