//! Gaussian elimination that divides by each pivot. faer multiplies by the pivot's reciprocal, which is much quicker,
//! but overflows for a subnormal pivot.

use crate::stack::Scalar;
use faer::{Mat, MatMut, MatRef};

/// Whether multiplying by this pivot's reciprocal would lose range or digits.
pub fn is_needed<T: Scalar>(pivot: T) -> bool {
    let size = pivot.magnitude();
    size > 0.0 && size.is_finite() && !size.recip().is_normal()
}

/// Complex division squares the divisor's parts, so both operands are first scaled to bring its magnitude near 1.
fn quotient<T: Scalar>(dividend: T, divisor: T) -> T {
    let size = divisor.magnitude();
    (dividend / size) / (divisor / size)
}

/// LU with partial pivoting, in place. Fills `order` with each row's original index, and returns the number of swaps.
#[cold]
pub fn factor<T: Scalar>(a: &mut Mat<T>, order: &mut [usize]) -> usize {
    let (n, mut swaps) = (a.nrows(), 0);
    order.iter_mut().enumerate().for_each(|(i, from)| *from = i);
    for k in 0..n {
        let best = (k..n).fold(k, |best, i| if a[(i, k)].magnitude() > a[(best, k)].magnitude() { i } else { best });
        if best != k {
            (0..n).for_each(|j| a.col_as_slice_mut(j).swap(k, best));
            order.swap(k, best);
            swaps += 1;
        }
        let pivot = a[(k, k)];
        if pivot == 0.0.into() {
            break;
        }
        a.col_as_slice_mut(k)[k + 1..].iter_mut().for_each(|x| *x = quotient(*x, pivot));
        for j in k + 1..n {
            for i in k + 1..n {
                a[(i, j)] = a[(i, j)] - a[(i, k)] * a[(k, j)];
            }
        }
    }
    swaps
}

/// Back substitution with the upper triangle of `factors`.
#[cold]
pub fn solve_upper<T: Scalar>(factors: MatRef<T>, mut x: MatMut<T>) {
    let n = factors.nrows();
    for j in 0..x.ncols() {
        for i in (0..n).rev() {
            // Zero coefficients are skipped, so an unknown that overflows affects only those that depend on it.
            let used = (i + 1..n).filter(|&k| factors[(i, k)] != 0.0.into());
            let rest = used.fold(x[(i, j)], |rest, k| rest - factors[(i, k)] * x[(k, j)]);
            x[(i, j)] = quotient(rest, factors[(i, i)]);
        }
    }
}
