//! faer's fastest methods are wrong for a few degenerate matrices: its divide-and-conquer SVD for tight clusters of
//! values, and its real eigenvectors for repeated eigenvalues. So each result is tested on one vector, and a more
//! robust method runs if the test fails.

use faer::{MatRef, c64};

/// Whether `a v = u diag(values)` to rounding error, tested on one quasi-random linear combination of the columns.
pub fn holds<T: Copy + Into<c64>, U: Copy + Into<c64>>(
    a: MatRef<T>,
    v: MatRef<U>,
    u: MatRef<U>,
    values: &dyn Fn(usize) -> c64,
) -> bool {
    let count = v.ncols().min(u.ncols());
    let weights: Vec<c64> = (0..count).map(|j| (0.5 + (j as f64 * 0.618_033_988_749_895).fract()).into()).collect();
    let scaled: Vec<c64> = weights.iter().enumerate().map(|(j, weight)| weight * values(j)).collect();
    let (left, right) = (times(a, &times(v, &weights)), times(u, &scaled));
    let error: f64 = left.iter().zip(right).map(|(x, y)| (x - y).norm_sqr()).sum();
    let size: f64 = a.col_iter().flat_map(|column| column.iter()).map(|&x| x.into().norm_sqr()).sum();
    error <= (64.0 * f64::EPSILON).powi(2) * size * a.nrows().max(a.ncols()) as f64
}

/// Multiplies the first `x.len()` columns of `matrix` by `x`.
fn times<T: Copy + Into<c64>>(matrix: MatRef<T>, x: &[c64]) -> Vec<c64> {
    let mut sums = vec![c64::ZERO; matrix.nrows()];
    for (column, x) in matrix.col_iter().zip(x) {
        sums.iter_mut().zip(column.iter()).for_each(|(sum, &element)| *sum += element.into() * x);
    }
    sums
}

/// Calls `decompose(recursion_threshold, must_check)`, and returns whether it succeeded. Given a `threshold`, it first
/// tries divide and conquer, which is quicker for a large matrix's vectors but must be checked. If that fails, or there
/// is no threshold, the plain method runs unchecked.
pub fn quick_or_sure(threshold: Option<usize>, mut decompose: impl FnMut(usize, bool) -> bool) -> bool {
    threshold
        .map(|size| (size, true))
        .into_iter()
        .chain([(usize::MAX, false)])
        .any(|(size, check)| decompose(size, check))
}
