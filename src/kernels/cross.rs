//! Cross products.

use super::number::Number;

/// Each list is of vectors of three. One that holds a single vector serves for all.
pub fn cross<T: Number>(a: &[T], b: &[T], out: &mut [T]) {
    let (a, b) = (a.as_chunks::<3>().0, b.as_chunks::<3>().0);
    for (i, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
        let (a, b) = (a[i.min(a.len() - 1)], b[i.min(b.len() - 1)]);
        *out = [(1, 2), (2, 0), (0, 1)].map(|(j, k)| a[j].times(b[k]).minus(a[k].times(b[j])));
    }
}
