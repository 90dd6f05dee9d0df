//! The singular value decomposition.

use crate::check;
use crate::stack::{Scalar, Stack, copy, matrix, normalize, refusal, scratch, transfer};
use faer::dyn_stack::MemStack;
use faer::linalg::svd::{self, ComputeSvdVectors, SvdParams};
use faer::{Auto, Par};
use numlane_link::error::Result;

pub fn decompose<T: Scalar>(
    a: Stack<T>,
    mut s: Stack<f64>,
    mut u: Stack<T>,
    mut vh: Stack<T>,
    (m, n, u_columns, v_rows): (usize, usize, usize, usize),
) -> Result<()> {
    let wanted = |count: usize, side: usize| match count {
        0 => ComputeSvdVectors::No,
        _ if count == side => ComputeSvdVectors::Full,
        _ => ComputeSvdVectors::Thin,
    };
    // The caller reduces a tall matrix by our own QR, and not faer's.
    let usual = SvdParams { qr_ratio_threshold: f64::INFINITY, ..<SvdParams as Auto<T>>::auto() };
    let threshold = Some(usual.recursion_threshold).filter(|&size| u_columns > 0 && m.min(n) >= size);
    let params = |recursion_threshold| SvdParams { recursion_threshold, ..usual }.into();
    let first = params(threshold.unwrap_or(usize::MAX));
    let mut room = scratch(svd::svd_scratch::<T>(m, n, wanted(u_columns, m), wanted(v_rows, n), Par::Seq, first))?;
    let (mut work, mut values) = (matrix(m, n)?, matrix::<T>(m.min(n), 1)?);
    let (mut left, mut right) = (matrix(m, u_columns)?, matrix(n, v_rows)?);
    for index in 0..a.count {
        copy(a.get(index), work.as_mut());
        let scale = normalize(&mut work)?;
        let succeeds = |size, is_checked: bool| {
            // faer counts on zeros in the part of a full basis that has no singular value.
            [&mut left, &mut right].into_iter().for_each(|vectors| vectors.fill(0.0.into()));
            let [u_out, v_out] = [&mut left, &mut right].map(|vectors| (u_columns > 0).then(|| vectors.as_mut()));
            let (diagonal, stack) = (values.col_mut(0).as_diagonal_mut(), MemStack::new(&mut room));
            svd::svd(work.as_ref(), diagonal, u_out, v_out, Par::Seq, stack, params(size)).is_ok()
                && (!is_checked
                    || check::holds(work.as_ref(), right.as_ref(), left.as_ref(), &|j| values[(j, 0)].into()))
        };
        if !check::quick_or_sure(threshold, succeeds) {
            return Err(refusal("has singular values that did not converge", index, a.count));
        }
        transfer(values.as_ref(), s.get_mut(index), |value| value.real().abs() * scale);
        copy(left.as_ref(), u.get_mut(index));
        transfer(right.transpose(), vh.get_mut(index), T::conjugate);
    }
    Ok(())
}
