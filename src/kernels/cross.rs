//! Cross products.

use super::number::Number;

/// Each list holds vectors of three elements. A list with a single vector is broadcast.
pub fn cross<T: Number>(a: &[T], b: &[T], out: &mut [T]) {
    let (a, b) = (a.as_chunks::<3>().0, b.as_chunks::<3>().0);
    let out = out.as_chunks_mut::<3>().0;
    let (a_step, b_step) = (usize::from(a.len() > 1), usize::from(b.len() > 1));
    for (i, out) in out.iter_mut().enumerate() {
        let (Some(a), Some(b)) = (a.get(i * a_step), b.get(i * b_step)) else { return };
        let term = |j: usize, k: usize| a[j].times(b[k]).minus(a[k].times(b[j]));
        *out = [term(1, 2), term(2, 0), term(0, 1)];
    }
}
