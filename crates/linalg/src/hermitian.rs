//! The eigenvalues and eigenvectors of symmetric and Hermitian matrices.

use crate::check;
use crate::eigen::{STUCK, wanted};
use crate::stack::{Scalar, Stack, copy, matrix, normalize, refusal, scratch, transfer};
use faer::dyn_stack::MemStack;
use faer::linalg::evd::{self, SelfAdjointEvdParams};
use faer::{Auto, Par};
use numlane_link::error::Result;

/// Reads one triangle, and the real part of the diagonal.
pub fn decompose<T: Scalar>(
    a: Stack<T>,
    mut values: Stack<f64>,
    mut vectors: Stack<T>,
    (n, columns, upper): (usize, usize, bool),
) -> Result<()> {
    let usual = <SelfAdjointEvdParams as Auto<T>>::auto();
    let threshold = Some(usual.recursion_threshold).filter(|&size| columns >= size);
    let params = |recursion_threshold| SelfAdjointEvdParams { recursion_threshold, ..usual }.into();
    let first = params(threshold.unwrap_or(usize::MAX));
    let mut room = scratch(evd::self_adjoint_evd_scratch::<T>(n, wanted(columns), Par::Seq, first))?;
    let (mut work, mut found, mut basis) = (matrix(n, n)?, matrix::<T>(n, 1)?, matrix(n, columns)?);
    for index in 0..a.count {
        match upper {
            true => transfer(a.get(index).transpose(), work.as_mut(), T::conjugate),
            false => copy(a.get(index), work.as_mut()),
        }
        for j in 0..n {
            work[(j, j)] = work[(j, j)].real().into();
            (0..j).for_each(|i| work[(i, j)] = work[(j, i)].conjugate());
        }
        let scale = normalize(&mut work)?;
        let succeeds = |size, is_checked: bool| {
            let (diagonal, out) = (found.col_mut(0).as_diagonal_mut(), (columns > 0).then(|| basis.as_mut()));
            evd::self_adjoint_evd(work.as_ref(), diagonal, out, Par::Seq, MemStack::new(&mut room), params(size))
                .is_ok()
                && (!is_checked
                    || check::holds(work.as_ref(), basis.as_ref(), basis.as_ref(), &|j| found[(j, 0)].into()))
        };
        if !check::quick_or_sure(threshold, succeeds) {
            return Err(refusal(STUCK, index, a.count));
        }
        transfer(found.as_ref(), values.get_mut(index), |value| value.real() * scale);
        copy(basis.as_ref(), vectors.get_mut(index));
    }
    Ok(())
}
