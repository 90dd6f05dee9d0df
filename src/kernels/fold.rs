//! Folds with any elementwise operation, for the ufunc methods that have no loop of their own.
//!
//! An array is a list of rows, and the operation's generated kernel combines one row, or several, in each call.

use super::temporary::Room;
use crate::codegen::Entry;
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Step, call_step, copy_bytes, recurrent_step, single_step};

/// Rows that are combined side by side fill about this much of the first-level cache.
const BLOCK_BYTES: usize = 2048;

/// Up to this many single elements are quicker to fold one by one than side by side.
const FEW: usize = 24;

/// An operation whose operands and result have one dtype.
#[derive(Clone, Copy)]
pub struct Combiner {
    entry: Entry,
    recurrence: Entry,
    dtype: DType,
}

impl Combiner {
    pub fn new(operation: u32) -> Result<Self> {
        let dtype = Step::new(operation, [0; 4])?.compute()?;
        let inputs = (1 << 5 | dtype as u32) << 5 | dtype as u32;
        Ok(Self { entry: single_step(operation, inputs)?, recurrence: recurrent_step(operation, inputs)?, dtype })
    }

    pub fn dtype(self) -> DType {
        self.dtype
    }

    /// # Safety
    /// Each pointer leads to `count > 0` elements of a padded array, and `out` is either operand or apart from it.
    #[inline(always)]
    pub unsafe fn combine(self, a: *const u8, b: *const u8, out: *mut u8, count: usize) {
        // SAFETY: the caller vouches for the arrays.
        unsafe { call_step(self.entry, 2, [a.cast_mut(), b.cast_mut(), out], count) }
    }

    /// Folds single elements from the left, with the total in a register. It writes each total after the first, `step`
    /// bytes apart.
    ///
    /// # Safety
    /// `values` leads to `count > 1` elements, and `out` to room for the totals.
    unsafe fn fold(self, values: *const u8, out: *mut u8, step: usize, count: usize) {
        let mut arguments = [values as usize, values as usize + self.dtype.size(), out as usize, step];
        // SAFETY: the caller vouches for the arrays.
        unsafe { (self.recurrence)(arguments.as_mut_ptr().cast(), count - 1) }
    }
}

/// `len > 0` contiguous rows of `width > 0` elements, in a padded array.
#[derive(Clone, Copy)]
pub struct Rows {
    pub start: *const u8,
    pub len: usize,
    pub width: usize,
}

/// Writes the running result after each row.
///
/// # Safety
/// `rows` have the combiner's dtype, and `out` is a padded array of their size, apart from them.
pub unsafe fn accumulate(combiner: Combiner, Rows { start, len, width }: Rows, out: *mut u8) {
    let bytes = width * combiner.dtype.size();
    // SAFETY: every row is below `len`.
    unsafe {
        copy_bytes(start, out, bytes);
        if width == 1 && len > 1 {
            return combiner.fold(start, out.add(bytes), bytes, len);
        }
        for at in (1..len).map(|row| row * bytes) {
            combiner.combine(out.add(at - bytes), start.add(at), out.add(at), width);
        }
    }
}

/// Writes a row for each of `starts`: the result of the rows from there to the next start, or else of that row alone.
/// The last runs to the end. Rows are combined from the left, unless the operation `is_reorderable`.
///
/// # Safety
/// `rows` have the combiner's dtype, each start names one of them, and `out` is a padded array with a row for each.
pub unsafe fn reduce_at(
    combiner: Combiner,
    rows: Rows,
    starts: &[u32],
    is_reorderable: bool,
    out: *mut u8,
) -> Result<()> {
    let Rows { start, len, width } = rows;
    let bytes = width * combiner.dtype.size();
    let most_abreast = if is_reorderable { (BLOCK_BYTES / bytes).max(1) } else { 1 };
    let mut room = Room::default();
    let block = room.take(DType::U8, BLOCK_BYTES)?;
    for (i, &first) in starts.iter().enumerate() {
        let end = starts.get(i + 1).map_or(len, |&next| next.max(first + 1) as usize);
        let count = end - first as usize;
        let mut abreast = (count / 2).clamp(1, most_abreast);
        // SAFETY: the rows read are from `first` up to `end`, and `block` is used only for rows that fit it.
        unsafe {
            let (source, result) = (start.add(first as usize * bytes), out.add(i * bytes));
            if count == 1 {
                copy_bytes(source, result, bytes);
                continue;
            }
            if width == 1 && (count <= FEW || !is_reorderable) {
                combiner.fold(source, result, 0, count);
                continue;
            }
            let totals = if abreast > 1 { block } else { result };
            for done in (abreast..count).step_by(abreast) {
                let so_far = if done == abreast { source } else { totals };
                combiner.combine(so_far, source.add(done * bytes), totals, abreast.min(count - done) * width);
            }
            while abreast > 1 {
                let half = abreast / 2;
                abreast -= half;
                let target = if abreast == 1 { result } else { totals };
                combiner.combine(totals, totals.add(abreast * bytes), target, half * width);
            }
        }
    }
    Ok(())
}
