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
    // Dividing and conquering is quicker for a large matrix's vectors, where its result can be checked.
    let quick = <SelfAdjointEvdParams as Auto<T>>::auto();
    let sure = SelfAdjointEvdParams { recursion_threshold: usize::MAX, ..quick };
    let methods = &[quick, sure][usize::from(columns < quick.recursion_threshold)..];
    let mut room = scratch(evd::self_adjoint_evd_scratch::<T>(n, wanted(columns), Par::Seq, methods[0].into()))?;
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
        let succeeds = |params: &SelfAdjointEvdParams| {
            let (diagonal, out) = (found.col_mut(0).as_diagonal_mut(), (columns > 0).then(|| basis.as_mut()));
            evd::self_adjoint_evd(work.as_ref(), diagonal, out, Par::Seq, MemStack::new(&mut room), (*params).into())
                .is_ok()
                && (params.recursion_threshold == usize::MAX
                    || check::holds(work.as_ref(), basis.as_ref(), basis.as_ref(), &|j| found[(j, 0)].into()))
        };
        if !methods.iter().any(succeeds) {
            return Err(refusal(STUCK, index, a.count));
        }
        transfer(found.as_ref(), values.get_mut(index), |value| value.real() * scale);
        copy(basis.as_ref(), vectors.get_mut(index));
    }
    Ok(())
}
