//! `argmax` and `argmin`: the first extreme element, or the first NaN.

use super::folds::{Fold, Rows};
use super::rows::RowFolds;
use super::sequence::Sequence;
use super::stages::{Blocks, Totals, each_strip, stage};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::TILE;
use crate::kernels::number::with_type;
use crate::kernels::temporary::Room;
use std::mem::MaybeUninit;
use std::slice::from_raw_parts_mut;

struct Loops {
    /// Writes the position of each row's extreme.
    along: unsafe fn(Rows, *mut i32),
    /// Updates a row of extremes and their positions with rows numbered from the last argument.
    down: unsafe fn(Rows, *mut u8, *mut i32, usize),
}

/// Finds the extreme value of a non-empty row at full vector speed, and then searches for its position.
pub(super) fn in_row<T: RowFolds, const MAX: bool>(row: &[T]) -> i32 {
    let best = T::row_extreme::<MAX>(row);
    let is_best = |&x: &T| (x == best) | x.is_nan();
    let misses =
        row.as_chunks::<16>().0.iter().take_while(|chunk| !chunk.iter().fold(false, |hit, x| hit | is_best(x)));
    let start = 16 * misses.count();
    (start + row[start..].iter().position(is_best).unwrap_or(0)) as i32
}

/// # Safety
/// `block` holds `T`s, and `out` has room for a position a row.
unsafe fn along<T: RowFolds, const MAX: bool>(block: Rows, out: *mut i32) {
    // SAFETY: the caller vouches for both.
    (0..block.rows).for_each(|i| unsafe { *out.add(i) = in_row::<T, MAX>(block.row(i)) });
}

/// # Safety
/// `block` holds `T`s, and `best` and `positions` are each one row, already set unless `first` is 0.
unsafe fn down<T: RowFolds, const MAX: bool>(block: Rows, best: *mut u8, positions: *mut i32, first: usize) {
    if first == 0 {
        // SAFETY: the caller vouches for the room, which is set before any slice of it is made.
        unsafe {
            best.cast::<T>().copy_from_nonoverlapping(block.row::<T>(0).as_ptr(), block.width);
            positions.write_bytes(0, block.width);
        }
    }
    // SAFETY: the caller vouches for all three, and only rows below `block.rows` are asked for.
    let (best, positions, row) = unsafe {
        (from_raw_parts_mut(best.cast::<T>(), block.width), from_raw_parts_mut(positions, block.width), |i| {
            block.row::<T>(i)
        })
    };
    for i in 0..block.rows {
        for ((best, position), &x) in best.iter_mut().zip(positions.iter_mut()).zip(row(i)) {
            // Selects and not branches, so that the loop vectorizes.
            let replaces = x.replaces::<MAX>(*best);
            *best = std::hint::select_unpredictable(replaces, x, *best);
            *position = (*position).max(((first + i) as i32) & -i32::from(replaces));
        }
    }
}

fn loops(fold: Fold, dtype: DType) -> Loops {
    with_type!(dtype, T => match fold {
        Fold::Max => Loops { along: along::<T, true>, down: down::<T, true> },
        _ => Loops { along: along::<T, false>, down: down::<T, false> },
    })
}

/// `out` is of `int32`.
pub fn find(fold: Fold, source: &Sequence, blocks: Blocks, out: Totals) -> Result<()> {
    let Blocks { outer, len, inner } = blocks;
    let (loops, position) = (loops(fold, source.dtype()), |index: usize| out.at(index).cast::<i32>());
    if inner > 1 {
        let strips = inner.div_ceil(TILE);
        blocks.share(source, outer * strips, &|reader, task| {
            let (index, column) = (task / strips, task % strips * TILE);
            let mut best = MaybeUninit::<[[f64; 2]; TILE]>::uninit();
            let (best, positions) = (best.as_mut_ptr().cast(), position(index * inner + column));
            let columns = column..inner.min(column + TILE);
            // SAFETY: the strip is within one outer index and a tile wide at most, and has its own positions.
            unsafe {
                let mut update = |block, first| (loops.down)(block, best, positions, first);
                each_strip(reader, (index * len * inner, inner), 0..len, columns, &mut update);
            }
        });
    } else if len <= 64 && outer >= 8 {
        // Searching a row has a fixed cost that summing does not, so transposing pays for longer rows here.
        blocks.each_turned(source, &|block, first| {
            let mut best = MaybeUninit::<[[f64; 2]; TILE]>::uninit();
            // SAFETY: the block is narrower than a tile, and each of its columns has its own position.
            unsafe { (loops.down)(block, best.as_mut_ptr().cast(), position(first), 0) }
        });
    } else if len <= TILE {
        // SAFETY: the source's dtype is the one that `loops` is for, and each row has its own position.
        blocks.each_row(source, &|rows, first| unsafe { (loops.along)(rows, position(first)) });
    } else {
        // Find the piece of each row that holds its extreme, and search only that.
        let (pieces, mut room) = (Blocks { len: blocks.next_len(), ..blocks }, Room::default());
        let extremes = Totals::within(&mut room, source.dtype(), outer * pieces.len)?;
        stage(&fold.loops(source.dtype()), source, blocks, extremes);
        let mut room = Room::default();
        let winners = Totals::within(&mut room, DType::I32, outer)?;
        find(fold, &extremes.sequence(), pieces, winners)?;
        // SAFETY: the piece is at most a tile of one row, and the row has its own winner and position.
        Blocks { len: TILE, ..blocks }.share(source, outer, &|reader, row| unsafe {
            let start = *winners.at(row).cast::<i32>() as usize * TILE;
            let count = TILE.min(len - start);
            (loops.along)(Rows::contiguous(reader.read(row * len + start, count), 1, count), position(row));
            *position(row) += start as i32;
        });
    }
    Ok(())
}
