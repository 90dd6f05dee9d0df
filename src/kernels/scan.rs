//! Running sums and products, in NumPy's order.

use super::number::{Number, with_type};
use super::reduce::Blocks;
use crate::error::Result;
use crate::fusion::{Program, copy_bytes, evaluate};
use crate::layout::{self, View};
use crate::parallel;

/// `out` is contiguous, with the program's shape and a dtype that sums accumulate in.
pub fn scan(multiply: bool, program: &mut Program, axis: usize, out: View) -> Result<()> {
    let size = layout::checked_size(out.shape())?;
    if size == 0 {
        return Ok(());
    }
    let ready = program.cast(out.dtype()).steps.is_empty() && program.inputs[0].contiguous_size() == Some(size);
    if !ready {
        evaluate(program, out)?;
    }
    let input = if ready { program.inputs[0] } else { out };
    let (len, inner) = (out.shape()[axis], out.shape()[axis + 1..].iter().product::<usize>());
    let run: unsafe fn(*const u8, *mut u8, Blocks) =
        with_type!(wide out.dtype(), T => if multiply { run::<T, true> } else { run::<T, false> });
    let bytes = len * inner * out.dtype().size();
    parallel::for_ranges(size / (len * inner), 2 * size as u64, &|blocks| {
        let (start, blocks) = (blocks.start * bytes, Blocks { outer: blocks.len(), len, inner });
        // SAFETY: both arrays are contiguous, the same or apart, and each block belongs to one thread.
        unsafe { run(input.data().add(start), out.data().add(start), blocks) }
    });
    Ok(())
}

/// How many running totals advance together. A single one would wait for each addition to finish.
const ABREAST: usize = 4;

/// Columns that one pass over a row takes, as a few vectors.
const GROUP: usize = 8;

fn combine<T: Number, const MULTIPLY: bool>(total: T, next: T) -> T {
    if MULTIPLY { total.times(next) } else { total.plus(next) }
}

/// Scans `N` lines of `len` elements `step` apart, whose starts are `gap` apart, with their totals in registers.
///
/// # Safety
/// Both pointers lead to such lines, which are the same or apart, and `len` is not zero.
#[inline(always)]
unsafe fn lines<T: Number, const MULTIPLY: bool, const N: usize>(
    input: *const T,
    out: *mut T,
    len: usize,
    step: usize,
    gap: usize,
) {
    // SAFETY: `i` is below `len`, and `line` below `N`.
    let load = |i: usize| -> [T; N] { std::array::from_fn(|line| unsafe { *input.add(i * step + line * gap) }) };
    // SAFETY: as above.
    let store =
        |i: usize, totals: [T; N]| (0..N).for_each(|line| unsafe { *out.add(i * step + line * gap) = totals[line] });
    let mut totals = load(0);
    store(0, totals);
    for i in 1..len {
        let next = load(i);
        totals = std::array::from_fn(|line| combine::<T, MULTIPLY>(totals[line], next[line]));
        store(i, totals);
    }
}

/// # Safety
/// Both pointers lead to the elements of `blocks`, which is not empty, and are the same or apart.
unsafe fn run<T: Number, const MULTIPLY: bool>(input: *const u8, out: *mut u8, Blocks { outer, len, inner }: Blocks) {
    // Products and complex numbers are too rare to pay for more loops.
    let is_common = !MULTIPLY && size_of::<T>() == align_of::<T>();
    let mut block = 0;
    while block < outer {
        let abreast = if is_common && inner == 1 && outer - block >= ABREAST { ABREAST } else { 1 };
        // SAFETY: each arm stays within `abreast` blocks from this one.
        unsafe {
            let (input, out) = (input.cast::<T>().add(block * len * inner), out.cast::<T>().add(block * len * inner));
            match inner {
                1 if abreast > 1 => lines::<T, MULTIPLY, ABREAST>(input, out, len, 1, len),
                1 => lines::<T, MULTIPLY, 1>(input, out, len, 1, 1),
                2 if is_common => lines::<T, MULTIPLY, 2>(input, out, len, 2, 1),
                3 if is_common => lines::<T, MULTIPLY, 3>(input, out, len, 3, 1),
                4 if is_common => lines::<T, MULTIPLY, 4>(input, out, len, 4, 1),
                _ => rows::<T, MULTIPLY>(input, out, len, inner),
            }
        }
        block += abreast;
    }
}

/// Combines each of `len` rows with the totals in the row before.
///
/// # Safety
/// Both pointers lead to `len` rows of `inner` elements, which are the same or apart, and `len` is not zero.
unsafe fn rows<T: Number, const MULTIPLY: bool>(input: *const T, out: *mut T, len: usize, inner: usize) {
    // SAFETY: every index is below `len * inner`, and a group lies within one row.
    unsafe {
        copy_bytes(input.cast(), out.cast(), inner * size_of::<T>());
        for row in (1..len).map(|row| row * inner) {
            for i in (0..inner / GROUP).map(|group| row + group * GROUP) {
                let (totals, next) = (*out.add(i - inner).cast::<[T; GROUP]>(), *input.add(i).cast::<[T; GROUP]>());
                (0..GROUP).for_each(|k| *out.add(i + k) = combine::<T, MULTIPLY>(totals[k], next[k]));
            }
            for i in row + inner / GROUP * GROUP..row + inner {
                *out.add(i) = combine::<T, MULTIPLY>(*out.add(i - inner), *input.add(i));
            }
        }
    }
}
