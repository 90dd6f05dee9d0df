//! Hands a transform the lines of an array along one axis, each as a contiguous slice.

use numlane_link::error::Result;
use numlane_link::filled;

/// Strided lines are copied this many at a time, so that whole cache lines are used.
const BUNDLE: usize = 8;
/// Short lines are batched to about this many elements. That lets rustfft's kernels take two lines at once, and the
/// results are still in the cache afterward.
const PIECE: usize = 1024;

/// An array seen as `[outer, rows, inner]`. A line runs along the middle axis.
#[derive(Clone, Copy)]
pub struct Lines {
    pub outer: usize,
    pub inner: usize,
    /// The length of a line in the input, the length that the transform takes, and the length that it returns.
    pub given: usize,
    pub taken: usize,
    pub made: usize,
}

/// Calls `transform` on batches of lines, each truncated or zero-padded to `taken` elements, with room for the results.
pub fn each<In: Copy + Default, Out: Copy + Default>(
    Lines { outer, inner, given, taken, made }: Lines,
    input: &[In],
    output: &mut [Out],
    transform: &mut dyn FnMut(&[In], &mut [Out]),
) -> Result<()> {
    if inner == 1 && given == taken {
        let count = (PIECE / taken).max(1);
        input.chunks(count * taken).zip(output.chunks_mut(count * made)).for_each(|(from, to)| transform(from, to));
        return Ok(());
    }
    let (bundle, used) = (inner.min(BUNDLE), given.min(taken));
    let mut sources = filled(In::default(), taken.saturating_mul(bundle))?;
    let mut results = filled(Out::default(), if inner == 1 { 0 } else { made.saturating_mul(bundle) })?;
    for block in 0..outer {
        let (input, output) = (&input[block * given * inner..], &mut output[block * made * inner..][..made * inner]);
        if inner == 1 {
            sources[..used].copy_from_slice(&input[..used]);
            transform(&sources, output);
            continue;
        }
        for first in (0..inner).step_by(bundle) {
            let count = bundle.min(inner - first);
            turn(&input[first.min(input.len())..], inner, &mut sources, taken, used, count);
            transform(&sources[..count * taken], &mut results[..count * made]);
            turn(&results, made, &mut output[first..], inner, count, made);
        }
    }
    Ok(())
}

/// Transposes `rows` by `columns` elements from `from` into `to`. A pitch is the stride between rows.
fn turn<T: Copy>(from: &[T], from_pitch: usize, to: &mut [T], to_pitch: usize, rows: usize, columns: usize) {
    if rows == 0 {
        return;
    }
    assert!((rows - 1) * from_pitch + columns <= from.len() && (columns - 1) * to_pitch + rows <= to.len());
    // SAFETY: `i < rows` and `j < columns`, and the assertion above shows that the largest such indices are in bounds.
    let mut copy = |i: usize, j: usize| unsafe {
        *to.get_unchecked_mut(j * to_pitch + i) = *from.get_unchecked(i * from_pitch + j)
    };
    match (rows, columns) {
        (_, BUNDLE) => (0..rows).for_each(|i| (0..BUNDLE).for_each(|j| copy(i, j))),
        (BUNDLE, _) => (0..columns).for_each(|j| (0..BUNDLE).for_each(|i| copy(i, j))),
        _ => (0..rows).for_each(|i| (0..columns).for_each(|j| copy(i, j))),
    }
}
