//! A square root of a covariance matrix, which may be singular.

use numlane_link::error::Result;
use numlane_link::filled;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; 4];
    let ((a4, a_rest), (b4, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
    for (a, b) in a4.iter().zip(b4) {
        sums = std::array::from_fn(|i| sums[i] + a[i] * b[i]);
    }
    a_rest.iter().zip(b_rest).fold(sums.iter().sum(), |sum, (a, b)| sum + a * b)
}

/// Cholesky factorization of the lower triangle, which stops when no variance is left. Returns the number of columns
/// made. If `pivoting`, each column's pivot is the variable with the largest fraction of its variance left, which is
/// stable at any rank.
fn factor(cov: &[f64], n: usize, pivoting: bool, root: &mut [f64]) -> Result<usize> {
    root.fill(0.0);
    let mut left = filled(0.0, n)?;
    left.iter_mut().enumerate().for_each(|(i, variance)| *variance = cov[i * n + i]);
    let mut done = filled(false, n)?;
    for column in 0..n {
        let share = |i: usize| if cov[i * n + i] > 0.0 { left[i] / cov[i * n + i] } else { 0.0 };
        let best = |best: usize, i: usize| if share(i) > share(best) { i } else { best };
        let pivot = if pivoting { (0..n).fold(0, best) } else { column };
        if share(pivot) <= n as f64 * f64::EPSILON {
            return Ok(column);
        }
        let deviation = std::mem::take(&mut left[pivot]).sqrt();
        (root[pivot * n + column], done[pivot]) = (deviation, true);
        for i in (0..n).filter(|&i| !done[i]) {
            let explained = dot(&root[i * n..][..column], &root[pivot * n..][..column]);
            let value = (cov[i.max(pivot) * n + i.min(pivot)] - explained) / deviation;
            root[i * n + column] = value;
            left[i] -= value * value;
        }
    }
    Ok(n)
}

/// Fills `root` so that `root rootᵀ = cov`. It is the Cholesky factor whenever that exists.
/// Returns whether `cov` is finite, and is symmetric and positive semi-definite within `tolerance`.
pub fn square_root(cov: &[f64], n: usize, tolerance: f64, root: &mut [f64]) -> Result<bool> {
    if !cov.iter().all(|x| x.is_finite()) {
        return Ok(false);
    }
    let definite = factor(cov, n, false, root)? == n;
    let rank = if definite { n } else { factor(cov, n, true, root)? };
    let holds = |i: usize, j: usize| {
        let allowed = tolerance * (1.0 + (cov[i * n + i] * cov[j * n + j]).abs().sqrt());
        let is_close = |value: f64| (value - cov[i * n + j]).abs() <= allowed;
        is_close(cov[j * n + i]) && (definite || is_close(dot(&root[i * n..][..rank], &root[j * n..][..rank])))
    };
    Ok((0..n).all(|i| (0..=i).all(|j| holds(i, j))))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pcg::Pcg64;

    fn gram(rows: &[f64], width: usize) -> Vec<f64> {
        rows.chunks(width).flat_map(|a| rows.chunks(width).map(move |b| dot(a, b))).collect()
    }

    #[test]
    fn a_covariance_of_any_rank_is_rebuilt() {
        let mut rng = Pcg64::new(&[7]);
        for (n, rank) in (1..20).flat_map(|n| (1..n + 3).map(move |rank| (n, rank))) {
            let cov = gram(&(0..n * rank).map(|_| rng.next_f64() - 0.5).collect::<Vec<_>>(), rank);
            let mut root = vec![0.0; n * n];
            assert_eq!(square_root(&cov, n, 1e-8, &mut root), Ok(true), "{n} variables of rank {rank}");
            assert!(gram(&root, n).iter().zip(&cov).all(|(a, b)| (a - b).abs() < 1e-12));
        }
    }

    #[test]
    fn other_matrices_are_refused() {
        let nan = [1.0, 0.0, 0.0, f64::NAN];
        for cov in [[1.0, 2.0, 2.0, 1.0], [0.0, 1.0, 1.0, 0.0], [-1.0, 0.0, 0.0, 1.0], [1.0, 0.5, 0.0, 1.0], nan] {
            assert_eq!(square_root(&cov, 2, 1e-8, &mut [0.0; 4]), Ok(false), "{cov:?}");
        }
    }
}
