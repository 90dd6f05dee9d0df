//! Cross products.

use super::number::Number;

/// Each list holds vectors of three elements. A list with a single vector is broadcast.
pub fn cross<T: Number>(a: &[T], b: &[T], out: &mut [T]) {
    let (a, b) = (a.as_chunks::<3>().0, b.as_chunks::<3>().0);
    let out = out.as_chunks_mut::<3>().0;
    let product = |a: &[T; 3], b: &[T; 3]| {
        let term = |j: usize, k: usize| a[j].times(b[k]).minus(a[k].times(b[j]));
        [term(1, 2), term(2, 0), term(0, 1)]
    };
    match (a, b) {
        ([a], _) => out.iter_mut().zip(b).for_each(|(out, b)| *out = product(a, b)),
        (_, [b]) => out.iter_mut().zip(a).for_each(|(out, a)| *out = product(a, b)),
        _ => out.iter_mut().zip(a.iter().zip(b)).for_each(|(out, (a, b))| *out = product(a, b)),
    }
}
