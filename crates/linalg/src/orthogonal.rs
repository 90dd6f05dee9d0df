//! The QR and singular value decompositions.

use crate::lu::refusal;
use crate::stack::{Scalar, Stack, copy, matrix, normalize, scratch, transfer};
use faer::dyn_stack::MemStack;
use faer::linalg::householder::{
    apply_block_householder_sequence_on_the_left_in_place_scratch as reflect_scratch,
    apply_block_householder_sequence_on_the_left_in_place_with_conj as reflect,
};
use faer::linalg::matmul::matmul;
use faer::linalg::qr::no_pivoting::factor::{qr_in_place, qr_in_place_scratch, recommended_block_size};
use faer::linalg::svd::{self, ComputeSvdVectors};
use faer::{Accum, Conj, Par};
use numlane_link::error::Result;

pub fn qr<T: Scalar>(
    a: Stack<T>,
    mut q: Stack<T>,
    mut r: Stack<T>,
    (m, n, q_columns, r_rows): (usize, usize, usize, usize),
) -> Result<()> {
    let (size, block) = (m.min(n), recommended_block_size::<T>(m, n));
    let needed = qr_in_place_scratch::<T>(m, size, block, Par::Seq, Default::default());
    let mut room = scratch(needed.or(reflect_scratch::<T>(m, block, q_columns.max(size))))?;
    let (mut work, mut factors, mut basis) =
        (matrix(m, n)?, matrix(block, size)?, matrix::<T>(m, q_columns.max(if n > m { m } else { 0 }))?);
    for index in 0..a.count {
        copy(a.get(index), work.as_mut());
        let Ok(scale) = normalize(&mut work) else {
            q.elements(index).fill(f64::NAN.into());
            r.elements(index).fill(f64::NAN.into());
            continue;
        };
        let stack = MemStack::new(&mut room);
        // Further columns are multiplied by Q afterwards. faer would search each for a pivot, in quadratic time.
        qr_in_place(work.get_mut(.., ..size), factors.as_mut(), Par::Seq, stack, Default::default());
        // LAPACK's diagonal is real. A row of R takes a turn that makes it so, and the column of Q takes it back.
        let turn = |i: usize| match work[(i, i)] {
            pivot if T::IS_REAL || pivot == 0.0.into() => 1.0.into(),
            pivot => pivot / pivot.magnitude().copysign(pivot.real()),
        };
        if basis.ncols() > 0 {
            for j in 0..basis.ncols() {
                let column = basis.col_as_slice_mut(j);
                column.fill(0.0.into());
                column[j] = if j < size { turn(j) } else { 1.0.into() };
            }
            // From the last block of reflections to the first, each meets only a corner that is not the identity.
            for start in (0..size).step_by(block).rev() {
                let end = size.min(start + block);
                let (vectors, factor) = (work.get(start.., start..end), factors.get(..end - start, start..end));
                reflect(vectors, factor, Conj::No, basis.get_mut(start.., start..), Par::Seq, stack);
            }
            copy(basis.get(.., ..q_columns), q.get_mut(index));
        }
        copy(work.get(..r_rows, ..size), r.get_mut(index).get_mut(.., ..size));
        if n > m {
            let rest = r.get_mut(index).get_mut(.., m..);
            matmul(rest, Accum::Replace, basis.adjoint(), work.get(.., m..), scale.into(), Par::Seq);
        }
        for (i, row) in r.elements(index).chunks_exact_mut(n).enumerate() {
            let (below, rest) = row[..size].split_at_mut(i.min(size));
            below.fill(0.0.into());
            if i < size && (scale != 1.0 || !T::IS_REAL) {
                let factor = turn(i).conjugate() * scale;
                rest.iter_mut().for_each(|x| *x *= factor);
                rest[0] = rest[0].real().into();
            }
        }
    }
    Ok(())
}

pub fn svd<T: Scalar>(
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
    let needed = svd::svd_scratch::<T>(m, n, wanted(u_columns, m), wanted(v_rows, n), Par::Seq, Default::default());
    let mut room = scratch(needed)?;
    let (mut work, mut values) = (matrix(m, n)?, matrix::<T>(m.min(n), 1)?);
    let (mut left, mut right) = (matrix(m, u_columns)?, matrix(n, v_rows)?);
    for index in 0..a.count {
        copy(a.get(index), work.as_mut());
        let scale = normalize(&mut work)?;
        // faer counts on zeros in the part of a full basis that has no singular value.
        [&mut left, &mut right].into_iter().for_each(|vectors| vectors.fill(0.0.into()));
        let [u_out, v_out] = [&mut left, &mut right].map(|vectors| (u_columns > 0).then(|| vectors.as_mut()));
        let (diagonal, stack) = (values.col_mut(0).as_diagonal_mut(), MemStack::new(&mut room));
        svd::svd(work.as_ref(), diagonal, u_out, v_out, Par::Seq, stack, Default::default())
            .map_err(|_| refusal("has singular values that did not converge", index, a.count))?;
        transfer(values.as_ref(), s.get_mut(index), |value| value.real().abs() * scale);
        copy(left.as_ref(), u.get_mut(index));
        transfer(right.transpose(), vh.get_mut(index), T::conjugate);
    }
    Ok(())
}
