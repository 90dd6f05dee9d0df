//! The QR decomposition, built from faer's Householder reflections.
//!
//! faer's own QR skips a column that is within `16 m ε` of the span of the earlier ones, which costs a tall matrix half
//! of its digits.

use crate::stack::{Scalar, Stack, copy, matrix, normalize, scratch};
use faer::dyn_stack::MemStack;
use faer::linalg::householder::{
    apply_block_householder_on_the_left_in_place_scratch as block_scratch,
    apply_block_householder_on_the_left_in_place_with_conj as apply_block,
    apply_block_householder_transpose_on_the_left_in_place_with_conj as undo_block, make_householder_in_place,
};
use faer::linalg::matmul::dot::inner_prod;
use faer::linalg::matmul::matmul;
use faer::{Accum, Conj, MatMut, MatRef, Par, unzip, zip};
use numlane_link::error::Result;

/// The number of Householder reflections that are applied together, as matrix products. Blocks are used only if both
/// dimensions are more than twice this.
const BLOCK: usize = 12;

/// Applies to `target` the Householder reflections whose vectors are stored below the diagonal of `vectors`, or their
/// inverse if `undoes`.
fn reflect<T: Scalar>(vectors: MatRef<T>, factor: MatRef<T>, undoes: bool, target: MatMut<T>, stack: &mut MemStack) {
    match (vectors.ncols(), undoes) {
        (1, _) => {
            let (tail, weight) = (vectors.get(1.., 0), 1.0 / factor[(0, 0)].real());
            for mut column in target.col_iter_mut() {
                let share =
                    (column[0] + inner_prod(tail.transpose(), Conj::Yes, column.as_ref().get(1..), Conj::No)) * weight;
                column[0] -= share;
                zip!(column.get_mut(1..), tail).for_each(|unzip!(x, v)| *x -= share * *v);
            }
        }
        (_, true) => undo_block(vectors, factor, Conj::Yes, target, Par::Seq, stack),
        (_, false) => apply_block(vectors, factor, Conj::No, target, Par::Seq, stack),
    }
}

/// Factors a panel in place, leaving R in its upper triangle and the Householder vectors below the diagonal. `factor`
/// gets the block reflector's triangular factor: half of each vector's squared norm on the diagonal, and the vectors'
/// inner products above it.
fn factor_panel<T: Scalar>(mut panel: MatMut<T>, mut factor: MatMut<T>, stack: &mut MemStack) {
    let count = panel.ncols();
    let mut lengths = [0.0; BLOCK];
    for (j, length) in lengths[..count].iter_mut().enumerate() {
        let (mut column, rest) = panel.as_mut().get_mut(j.., j..).split_at_col_mut(1);
        let (mut head, tail) = column.as_mut().col_mut(0).split_at_row_mut(1);
        *length = make_householder_in_place(&mut head[0], tail).tau;
        reflect(column.as_ref(), MatRef::from_ref(&(*length).into()), true, rest, stack);
    }
    if count > 1 {
        let below = panel.as_ref().get(count.., ..);
        matmul(factor.as_mut(), Accum::Replace, below.adjoint(), below, 1.0.into(), Par::Seq);
    }
    for j in 0..count {
        factor[(j, j)] = lengths[j].into();
        for i in 0..j {
            let terms = (j + 1..count).map(|k| panel[(k, i)].conjugate() * panel[(k, j)]);
            factor[(i, j)] = terms.fold(factor[(i, j)] + panel[(j, i)].conjugate(), |sum, term| sum + term);
        }
    }
}

pub fn decompose<T: Scalar>(
    a: Stack<T>,
    mut q: Stack<T>,
    mut r: Stack<T>,
    (m, n, q_columns, r_rows): (usize, usize, usize, usize),
) -> Result<()> {
    let size = m.min(n);
    let block = if size > 2 * BLOCK { BLOCK } else { 1 };
    let blocks = (0..size).step_by(block).map(|start| start..size.min(start + block));
    let mut room = scratch(block_scratch::<T>(m, block, if block == 1 { 0 } else { n.max(q_columns) }))?;
    let (mut work, mut factors, mut basis) = (matrix(m, n)?, matrix(block, size)?, matrix::<T>(m, q_columns)?);
    for index in 0..a.count {
        copy(a.get(index), work.as_mut());
        let Ok(scale) = normalize(&mut work) else {
            q.elements(index).fill(f64::NAN.into());
            r.elements(index).fill(f64::NAN.into());
            continue;
        };
        let stack = MemStack::new(&mut room);
        for columns in blocks.clone() {
            let (mut panel, rest) = work.get_mut(columns.start.., columns.start..).split_at_col_mut(columns.len());
            let mut factor = factors.get_mut(..columns.len(), columns);
            factor_panel(panel.as_mut(), factor.as_mut(), stack);
            reflect(panel.as_ref(), factor.as_ref(), true, rest, stack);
        }
        // In LAPACK, R has a real diagonal. To match, each row of R is divided by a phase, and the matching column of Q
        // is multiplied by it.
        let turn = |i: usize| match work[(i, i)] {
            pivot if T::IS_REAL || pivot == 0.0.into() => 1.0.into(),
            pivot => pivot / pivot.magnitude().copysign(pivot.real()),
        };
        if q_columns > 0 {
            for j in 0..q_columns {
                let column = basis.col_as_slice_mut(j);
                column.fill(0.0.into());
                column[j] = if j < size { turn(j) } else { 1.0.into() };
            }
            // Applied from last to first, each block of reflections changes only the lower right corner of Q.
            for columns in blocks.clone().rev() {
                let (start, factor) = (columns.start, factors.get(..columns.len(), columns.clone()));
                reflect(work.get(start.., columns), factor, false, basis.get_mut(start.., start..), stack);
            }
            copy(basis.as_ref(), q.get_mut(index));
        }
        copy(work.get(..r_rows, ..), r.get_mut(index));
        for (i, row) in r.elements(index).chunks_exact_mut(n).enumerate() {
            let (below, rest) = row.split_at_mut(i.min(n));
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
