//! The eigenvalues and eigenvectors of any square matrix.

use crate::balance::{balance, isolate};
use crate::check;
use crate::stack::{Scalar, Stack, copy, matrix, normalize, refusal, scratch, transfer};
use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::evd::{self, ComputeEigenvectors, EvdError};
use faer::{Mat, MatMut, MatRef, Par, c64};
use numlane_link::error::Result;
use numlane_link::filled;

pub const STUCK: &str = "has eigenvalues that did not converge";

pub fn wanted(columns: usize) -> ComputeEigenvectors {
    if columns == 0 { ComputeEigenvectors::No } else { ComputeEigenvectors::Yes }
}

/// faer has separate functions for real and complex matrices. Both write the eigenvalues to `found`, and the
/// eigenvectors to `basis`.
pub trait General: Scalar {
    fn decompose(a: &Mat<Self>, found: &mut Mat<Self>, basis: Option<MatMut<Self>>, stack: &mut MemStack) -> Outcome;
}

type Outcome = std::result::Result<(), EvdError>;

impl General for f64 {
    fn decompose(a: &Mat<f64>, found: &mut Mat<f64>, basis: Option<MatMut<f64>>, stack: &mut MemStack) -> Outcome {
        let (re, im) = found.two_cols_mut(0, 1);
        evd::evd_real(
            a.as_ref(),
            re.as_diagonal_mut(),
            im.as_diagonal_mut(),
            None,
            basis,
            Par::Seq,
            stack,
            Default::default(),
        )
    }
}

impl General for c64 {
    fn decompose(a: &Mat<c64>, found: &mut Mat<c64>, basis: Option<MatMut<c64>>, stack: &mut MemStack) -> Outcome {
        evd::evd_cplx(a.as_ref(), found.col_mut(0).as_diagonal_mut(), None, basis, Par::Seq, stack, Default::default())
    }
}

/// Normalizes an eigenvector as LAPACK does: to length 1, with the phase that makes its largest element real.
fn standardize(vector: &mut [c64]) {
    let size = |z: &c64| z.re.abs().max(z.im.abs());
    let largest = vector.iter().map(size).fold(0.0, f64::max);
    vector.iter_mut().for_each(|z| *z /= largest);
    let length = vector.iter().map(c64::norm_sqr).sum::<f64>().sqrt();
    let peak =
        (0..vector.len()).fold(0, |best, i| if vector[i].norm_sqr() > vector[best].norm_sqr() { i } else { best });
    let turn = if vector[peak].im == 0.0 { 1.0.into() } else { vector[peak].conj() / vector[peak].norm() };
    vector.iter_mut().for_each(|z| *z = *z * turn / length);
    vector[peak].im = 0.0;
}

/// In a long chain of equal eigenvalues, faer's eigenvectors overflow as they become parallel to an earlier one. This
/// replaces each such vector with the valid one whose eigenvalue is nearest.
fn repair(values: &[c64], mut vectors: MatMut<c64>) {
    let is_sound = |vectors: &MatMut<c64>, j: usize| !vectors[(0, j)].re.is_nan();
    for (j, value) in values.iter().enumerate() {
        let distance = |&i: &usize| (values[i] - value).norm_sqr().to_bits();
        if !is_sound(&vectors, j)
            && let Some(twin) = (0..values.len()).filter(|&i| is_sound(&vectors, i)).min_by_key(distance)
        {
            (0..values.len()).for_each(|i| vectors[(i, j)] = vectors[(i, twin)]);
        }
    }
}

struct Solver<T> {
    work: Mat<T>,
    found: Mat<T>,
    basis: Mat<T>,
    order: Vec<usize>,
    scales: Vec<f64>,
    vector: Vec<c64>,
    room: MemBuffer,
}

impl<T: General> Solver<T> {
    fn new(n: usize, columns: usize) -> Result<Self> {
        let needed = evd::evd_scratch::<T>(n, ComputeEigenvectors::No, wanted(columns), Par::Seq, Default::default());
        let (work, found, basis) = (matrix(n, n)?, matrix(n, 2)?, matrix(n, columns)?);
        let (order, scales, vector) = (filled(0, n)?, filled(1.0, n)?, filled(c64::ZERO, n)?);
        Ok(Self { work, found, basis, order, scales, vector, room: scratch(needed)? })
    }

    /// Returns false if the iteration did not converge, or if the eigenvectors fail the residual check.
    fn solve(&mut self, a: MatRef<T>, balances: bool, values: &mut [c64], mut vectors: MatMut<c64>) -> bool {
        let Self { work, found, basis, order, scales, vector, room } = self;
        let has_vectors = vectors.ncols() > 0;
        isolate(a, order);
        for (j, &from) in order.iter().enumerate() {
            work.col_as_slice_mut(j).iter_mut().zip(&*order).for_each(|(x, &i)| *x = a[(i, from)]);
        }
        scales.fill(1.0);
        if balances {
            balance(work, scales);
        }
        if T::decompose(work, found, has_vectors.then(|| basis.as_mut()), MemStack::new(room)).is_err() {
            return false;
        }
        // A real matrix's conjugate pair shares two columns: the real and imaginary parts of its first eigenvector.
        let mut second = false;
        for (j, value) in values.iter_mut().enumerate() {
            let im = if T::IS_REAL { found[(j, 1)].real() } else { 0.0 };
            let (first, paired) = (j - usize::from(second), im != 0.0);
            // NumPy lists the value with the positive imaginary part first.
            let listed = if second { -im.abs() } else { im.abs() };
            *value = found[(j, 0)].into() + c64::new(0.0, listed);
            if has_vectors {
                let side = found[(first, 1)].real().signum() * listed.signum();
                for (i, (&place, scale)) in order.iter().zip(&*scales).enumerate() {
                    let im = if paired { side * basis[(i, first + 1)].real() } else { 0.0 };
                    vector[place] = (basis[(i, first)].into() + c64::new(0.0, im)) * scale;
                }
                standardize(vector);
                vectors.as_mut().col_mut(j).iter_mut().zip(&*vector).for_each(|(to, z)| *to = *z);
            }
            second = paired && !second;
        }
        if has_vectors {
            repair(values, vectors.as_mut());
        }
        !has_vectors || check::holds(a, vectors.as_ref(), vectors.as_ref(), &|j| values[j])
    }
}

pub fn general<T: General>(
    a: Stack<T>,
    mut values: Stack<c64>,
    mut vectors: Stack<c64>,
    (n, columns): (usize, usize),
) -> Result<()> {
    let (mut solver, mut scaled) = (Solver::new(n, columns)?, matrix(n, n)?);
    for index in 0..a.count {
        copy(a.get(index), scaled.as_mut());
        let scale = normalize(&mut scaled)?;
        let (values, mut vectors) = (values.elements(index), vectors.get_mut(index));
        // Balancing can make the eigenvectors inaccurate, so retry without it. The last resort is the complex method,
        // which is slower but more reliable for repeated eigenvalues.
        if ![true, false].into_iter().any(|balances| solver.solve(scaled.as_ref(), balances, values, vectors.as_mut()))
        {
            let mut complex = matrix::<c64>(n, n)?;
            transfer(scaled.as_ref(), complex.as_mut(), T::into);
            if !Solver::new(n, columns)?.solve(complex.as_ref(), false, values, vectors) {
                return Err(refusal(STUCK, index, a.count));
            }
        }
        values.iter_mut().for_each(|value| *value *= scale);
    }
    Ok(())
}
