//! Balancing: similarity transformations that let a matrix's eigenvalues be found more accurately.

use crate::stack::Scalar;
use faer::{Mat, MatRef};

/// Finds a permutation of the rows and columns that isolates eigenvalues in triangular blocks at both ends of the
/// diagonal, where the QR iteration adds no rounding error to them.
pub fn isolate<T: Scalar>(a: MatRef<T>, order: &mut [usize]) {
    order.iter_mut().enumerate().for_each(|(i, place)| *place = i);
    let is_alone = |a: MatRef<T>, rest: &[usize], i: usize| rest.iter().all(|&j| i == j || a[(i, j)] == 0.0.into());
    let (mut low, mut high) = (0, order.len());
    while let Some(row) = (0..high).rfind(|&i| is_alone(a, &order[..high], order[i])) {
        high -= 1;
        order.swap(row, high);
    }
    while let Some(column) = (low..high).find(|&j| is_alone(a.transpose(), &order[low..high], order[j])) {
        order.swap(column, low);
        low += 1;
    }
}

/// Scales each row and its column by reciprocal powers of two until their norms are similar. That preserves the small
/// eigenvalues of a badly scaled matrix, such as a polynomial's companion matrix.
pub fn balance<T: Scalar>(a: &mut Mat<T>, scales: &mut [f64]) {
    const MOST_SWEEPS: usize = 100;
    for _ in 0..MOST_SWEEPS {
        let mut changed = false;
        for (i, scale) in scales.iter_mut().enumerate() {
            let sums =
                |(column, row): (f64, f64), j: usize| (column + a[(j, i)].magnitude(), row + a[(i, j)].magnitude());
            let (column, row) = (0..a.nrows()).fold((0.0, 0.0), sums);
            let exponent = |x: f64| (x.to_bits() >> 52) as i64;
            let factor = f64::from_bits(((1023 + (exponent(row) - exponent(column)) / 2) as u64) << 52);
            let gains = column > 0.0 && row > 0.0 && column * factor + row / factor < 0.95 * (column + row);
            if gains && (1e-140..1e140).contains(&(*scale * factor)) {
                (*scale, changed) = (*scale * factor, true);
                a.col_mut(i).iter_mut().for_each(|x| *x *= factor);
                a.row_mut(i).iter_mut().for_each(|x| *x *= 1.0 / factor);
            }
        }
        if !changed {
            return;
        }
    }
}
