//! Eigenvalues and eigenvectors.

use crate::lu::refusal;
use crate::stack::{Scalar, Stack, copy, matrix, normalize, scratch, transfer};
use faer::dyn_stack::MemStack;
use faer::linalg::evd::{self, ComputeEigenvectors, EvdError};
use faer::{Mat, MatMut, Par, c64};
use numlane_link::error::Result;
use numlane_link::filled;

const STUCK: &str = "has eigenvalues that did not converge";

fn wanted(columns: usize) -> ComputeEigenvectors {
    if columns == 0 { ComputeEigenvectors::No } else { ComputeEigenvectors::Yes }
}

/// Reads one triangle, and the real part of the diagonal.
pub fn hermitian<T: Scalar>(
    a: Stack<T>,
    mut values: Stack<f64>,
    mut vectors: Stack<T>,
    (n, columns, upper): (usize, usize, bool),
) -> Result<()> {
    let mut room = scratch(evd::self_adjoint_evd_scratch::<T>(n, wanted(columns), Par::Seq, Default::default()))?;
    let (mut work, mut found, mut basis) = (matrix(n, n)?, matrix::<T>(n, 1)?, matrix(n, columns)?);
    for index in 0..a.count {
        match upper {
            true => transfer(a.get(index).transpose(), work.as_mut(), T::conjugate),
            false => copy(a.get(index), work.as_mut()),
        }
        for j in 0..n {
            let column = work.col_as_slice_mut(j);
            column[..j].fill(0.0.into());
            column[j] = column[j].real().into();
        }
        let scale = normalize(&mut work)?;
        let (diagonal, out) = (found.col_mut(0).as_diagonal_mut(), (columns > 0).then(|| basis.as_mut()));
        evd::self_adjoint_evd(work.as_ref(), diagonal, out, Par::Seq, MemStack::new(&mut room), Default::default())
            .map_err(|_| refusal(STUCK, index, a.count))?;
        transfer(found.as_ref(), values.get_mut(index), |value| value.real() * scale);
        copy(basis.as_ref(), vectors.get_mut(index));
    }
    Ok(())
}

/// faer has one function for each kind of element. Both use `found` for the values and `basis` for the vectors.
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

/// Scales each row and its column by opposite powers of two until their norms are alike. That changes no eigenvalue,
/// and keeps the small ones of a lopsided matrix, such as a polynomial's companion, from being lost.
fn balance<T: Scalar>(a: &mut Mat<T>, scales: &mut [f64]) {
    const MOST_SWEEPS: usize = 100;
    scales.fill(1.0);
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

/// As in LAPACK, a vector has length 1, and its largest element is real.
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

/// Within a long chain of equal eigenvalues faer's vectors overflow, as they turn parallel to the first of the chain.
/// That one takes their place. Gives false if an overflowed vector has no such twin. `size` is the matrix's.
fn repair(values: &[c64], mut vectors: MatMut<c64>, size: f64) -> bool {
    let is_sound = |vectors: &MatMut<c64>, j: usize| !vectors[(0, j)].re.is_nan();
    for (j, value) in values.iter().enumerate() {
        if is_sound(&vectors, j) {
            continue;
        }
        let is_twin = |&i: &usize| is_sound(&vectors, i) && (values[i] - value).norm() <= 1e-13 * size;
        let Some(twin) = (0..values.len()).find(is_twin) else { return false };
        (0..values.len()).for_each(|i| vectors[(i, j)] = vectors[(i, twin)]);
    }
    true
}

pub fn general<T: General>(
    a: Stack<T>,
    mut values: Stack<c64>,
    mut vectors: Stack<c64>,
    (n, columns): (usize, usize),
) -> Result<()> {
    let mut room =
        scratch(evd::evd_scratch::<T>(n, ComputeEigenvectors::No, wanted(columns), Par::Seq, Default::default()))?;
    let (mut work, mut found, mut basis) = (matrix(n, n)?, matrix::<T>(n, 2)?, matrix::<T>(n, columns)?);
    let (mut scales, mut vector) = (filled(1.0, n)?, filled(c64::ZERO, n)?);
    for index in 0..a.count {
        copy(a.get(index), work.as_mut());
        let scale = normalize(&mut work)?;
        balance(&mut work, &mut scales);
        T::decompose(&work, &mut found, (columns > 0).then(|| basis.as_mut()), MemStack::new(&mut room))
            .map_err(|_| refusal(STUCK, index, a.count))?;
        // A real matrix's conjugate pair shares two columns, the real part and the imaginary part of its first vector.
        let mut second = false;
        for (j, value) in values.elements(index).iter_mut().enumerate() {
            let im = if T::IS_REAL { found[(j, 1)].real() } else { 0.0 };
            let (first, paired) = (j - usize::from(second), im != 0.0);
            // NumPy lists the value with the positive imaginary part first.
            let listed = if second { -im.abs() } else { im.abs() };
            *value = (found[(j, 0)].into() + c64::new(0.0, listed)) * scale;
            if columns > 0 {
                let side = (found[(first, 1)].real() * listed).signum();
                for (i, (z, scale)) in vector.iter_mut().zip(&scales).enumerate() {
                    let im = if paired { side * basis[(i, first + 1)].real() } else { 0.0 };
                    *z = (basis[(i, first)].into() + c64::new(0.0, im)) * scale;
                }
                standardize(&mut vector);
                vectors.get_mut(index).col_mut(j).iter_mut().zip(&vector).for_each(|(to, z)| *to = *z);
            }
            second = paired && !second;
        }
        if columns > 0 && !repair(values.elements(index), vectors.get_mut(index), scale * work.norm_max()) {
            return Err(refusal("is too near a defective one for its eigenvectors to be found", index, a.count));
        }
    }
    Ok(())
}
