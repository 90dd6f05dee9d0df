//! LU and Cholesky factorizations, and the solutions, inverses and determinants that come from LU.

use crate::dividing;
use crate::stack::{Scalar, Stack, copy, matrix, refusal, scratch};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::llt;
use faer::linalg::lu::partial_pivoting::factor::{lu_in_place, lu_in_place_scratch};
use faer::linalg::triangular_solve::{solve_unit_lower_triangular_in_place, solve_upper_triangular_in_place};
use faer::{Mat, MatMut, MatRef, Par};
use numlane_link::error::Result;
use numlane_link::filled;

struct Lu<T> {
    factors: Mat<T>,
    /// The row permutation, as each row's original index, followed by the inverse permutation.
    order: Vec<usize>,
    swaps: usize,
    /// Whether some pivot is too small or too large for its reciprocal to be used.
    divides: bool,
    room: MemBuffer,
}

impl<T: Scalar> Lu<T> {
    fn new(n: usize) -> Result<Self> {
        let room = scratch(lu_in_place_scratch::<usize, T>(n, n, Par::Seq, Default::default()))?;
        Ok(Self { factors: matrix(n, n)?, order: filled(0, 2 * n)?, swaps: 0, divides: false, room })
    }

    /// Returns false for a singular matrix. The factors are then invalid after the first zero pivot.
    fn factor(&mut self, a: MatRef<T>) -> bool {
        copy(a, self.factors.as_mut());
        let (order, inverse) = self.order.split_at_mut(a.nrows());
        let stack = MemStack::new(&mut self.room);
        let (info, _) = lu_in_place(self.factors.as_mut(), order, inverse, Par::Seq, stack, Default::default());
        self.swaps = info.transposition_count;
        let divides = self.pivots().any(dividing::is_needed);
        self.divides = divides;
        if divides {
            copy(a, self.factors.as_mut());
            self.swaps = dividing::factor(&mut self.factors, &mut self.order[..a.nrows()]);
        }
        self.pivots().all(|pivot| pivot != 0.0.into())
    }

    fn solve_upper(&self, x: MatMut<T>) {
        if self.divides {
            dividing::solve_upper(self.factors.as_ref(), x);
        } else {
            solve_upper_triangular_in_place(self.factors.as_ref(), x, Par::Seq);
        }
    }

    fn pivots(&self) -> impl Iterator<Item = T> {
        self.factors.diagonal().column_vector().iter().copied()
    }

    fn sign(&self) -> T {
        if self.swaps.is_multiple_of(2) { 1.0 } else { -1.0 }.into()
    }

    fn sign_and_logarithm(&self) -> (T, f64) {
        self.pivots().fold((self.sign(), 0.0), |(sign, total), pivot| {
            let size = pivot.magnitude();
            let turn = if T::IS_REAL { pivot.real().signum().into() } else { pivot / size };
            (sign * turn, total + size.ln())
        })
    }
}

pub fn solve<T: Scalar>(
    a: Stack<T>,
    mut b: Stack<T>,
    mut x: Stack<T>,
    (n, k, shared): (usize, usize, bool),
) -> Result<()> {
    let mut lu = Lu::new(n)?;
    for index in 0..b.count {
        if (index == 0 || !shared) && !lu.factor(a.get(index)) {
            return Err(refusal("is singular", index, if shared { 1 } else { a.count }));
        }
        let sides = b.elements(index);
        for (row, &from) in x.elements(index).chunks_exact_mut(k).zip(&lu.order) {
            row.iter_mut().zip(&sides[from * k..]).for_each(|(to, from)| *to = *from);
        }
        solve_unit_lower_triangular_in_place(lu.factors.as_ref(), x.get_mut(index), Par::Seq);
        lu.solve_upper(x.get_mut(index));
    }
    Ok(())
}

pub fn invert<T: Scalar>(a: Stack<T>, mut inverse: Stack<T>, (n, lenient): (usize, bool)) -> Result<()> {
    const STRIP: usize = 48;
    let (mut lu, mut spare) = (Lu::new(n)?, filled(T::from(0.0), n)?);
    for index in 0..a.count {
        match (lu.factor(a.get(index)), lenient) {
            (false, false) => return Err(refusal("is singular", index, a.count)),
            (false, true) => inverse.elements(index).fill(f64::INFINITY.into()),
            (true, _) => {
                let elements = inverse.elements(index);
                elements.fill(0.0.into());
                elements.iter_mut().step_by(n + 1).for_each(|one| *one = 1.0.into());
                // The inverse of L is lower triangular too, so each strip of columns needs only the rows from its
                // diagonal down.
                let mut x = inverse.get_mut(index);
                for start in (0..n).step_by(STRIP) {
                    let strip = x.as_mut().get_mut(start.., start..n.min(start + STRIP));
                    solve_unit_lower_triangular_in_place(lu.factors.get(start.., start..), strip, Par::Seq);
                }
                lu.solve_upper(x);
                for row in inverse.elements(index).chunks_exact_mut(n) {
                    spare.copy_from_slice(row);
                    spare.iter().zip(&lu.order).for_each(|(x, &column)| row[column] = *x);
                }
            }
        }
    }
    Ok(())
}

pub fn determinant<T: Scalar>(a: Stack<T>, mut value: Stack<T>, n: usize) -> Result<()> {
    let mut lu = Lu::new(n)?;
    for index in 0..a.count {
        value.elements(index)[0] = if lu.factor(a.get(index)) {
            // The plain product is more accurate than a sum of logarithms, unless it overflows or underflows.
            let times = |total: T, pivot: T| Some(total * pivot).filter(|next| next.magnitude().is_normal());
            lu.pivots().try_fold(lu.sign(), times).unwrap_or_else(|| {
                let (sign, logarithm) = lu.sign_and_logarithm();
                sign * logarithm.exp()
            })
        } else {
            0.0.into()
        };
    }
    Ok(())
}

pub fn log_determinant<T: Scalar>(a: Stack<T>, mut sign: Stack<T>, mut logarithm: Stack<f64>, n: usize) -> Result<()> {
    let mut lu = Lu::new(n)?;
    for index in 0..a.count {
        (sign.elements(index)[0], logarithm.elements(index)[0]) =
            if lu.factor(a.get(index)) { lu.sign_and_logarithm() } else { (0.0.into(), f64::NEG_INFINITY) };
    }
    Ok(())
}

/// Reads only one triangle of `a`: the upper one if `upper`, and otherwise the lower one.
pub fn cholesky<T: Scalar>(a: Stack<T>, mut factor: Stack<T>, (n, upper): (usize, bool)) -> Result<()> {
    let mut room = scratch(llt::factor::cholesky_in_place_scratch::<T>(n, Par::Seq, Default::default()))?;
    let mut lower = matrix(n, n)?;
    for index in 0..a.count {
        // The transpose of an upper factor is the lower factor of the transpose.
        let (from, to) = (a.get(index), factor.get_mut(index));
        let (from, to) = if upper { (from.transpose(), to.transpose_mut()) } else { (from, to) };
        copy(from, lower.as_mut());
        let stack = MemStack::new(&mut room);
        llt::factor::cholesky_in_place(lower.as_mut(), Default::default(), Par::Seq, stack, Default::default())
            .map_err(|_| refusal("is not positive definite", index, a.count))?;
        for j in 0..n {
            let column = lower.col_as_slice_mut(j);
            column[..j].fill(0.0.into());
            column[j] = column[j].real().into();
        }
        copy(lower.as_ref(), to);
    }
    Ok(())
}
