//! Access to the caller's stacks of matrices, and working storage for one matrix.

use faer::dyn_stack::{MemBuffer, StackReq};
use faer::traits::ComplexField;
use faer::{Mat, MatMut, MatRef, c64};
use numlane_link::error::{Error, Result, out_of_memory, range_error};
use std::ops::{Add, Div, Mul, MulAssign, Neg, Sub};

pub trait Scalar:
    ComplexField<Real = f64, Canonical = Self>
    + Copy
    + From<f64>
    + Into<c64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + MulAssign<f64>
{
    fn conjugate(self) -> Self {
        Self::conj_impl(&self)
    }

    fn magnitude(self) -> f64 {
        Self::abs_impl(&self)
    }

    fn real(self) -> f64 {
        Self::real_part_impl(&self)
    }
}

impl Scalar for f64 {}
impl Scalar for c64 {}

/// Matrices in C order, one after another.
pub struct Stack<T> {
    start: *mut T,
    pub count: usize,
    rows: usize,
    columns: usize,
}

impl<T> Stack<T> {
    /// # Safety
    /// `start` points to a valid matrix for every index that is used. No other stack overlaps them, unless both stacks
    /// are only read.
    pub unsafe fn new(start: *mut u8, count: usize, rows: usize, columns: usize) -> Self {
        Self { start: start.cast(), count, rows, columns }
    }

    pub fn elements(&mut self, index: usize) -> &mut [T] {
        assert!(index < self.count);
        let size = self.rows * self.columns;
        // SAFETY: by `new`'s contract, this matrix is valid and no other stack overlaps one that is written.
        unsafe { std::slice::from_raw_parts_mut(self.start.add(index * size), size) }
    }

    pub fn get(&self, index: usize) -> MatRef<'_, T> {
        assert!(index < self.count);
        let size = self.rows * self.columns;
        // SAFETY: by `new`'s contract, this matrix is valid and no other stack writes it.
        let elements = unsafe { std::slice::from_raw_parts(self.start.add(index * size), size) };
        MatRef::from_row_major_slice(elements, self.rows, self.columns)
    }

    pub fn get_mut(&mut self, index: usize) -> MatMut<'_, T> {
        let (rows, columns) = (self.rows, self.columns);
        MatMut::from_row_major_slice_mut(self.elements(index), rows, columns)
    }
}

/// Builds the error for a matrix that cannot be processed. It gives the matrix's index if there are several.
pub fn refusal(what: &str, index: usize, count: usize) -> Error {
    if count == 1 { range_error!("the matrix {what}") } else { range_error!("matrix {index} of the stack {what}") }
}

/// Allocates a matrix of zeros. It is column-major, as faer prefers.
pub fn matrix<T: Scalar>(rows: usize, columns: usize) -> Result<Mat<T>> {
    let mut matrix = Mat::new();
    matrix.try_reserve(rows, columns).map_err(|_| out_of_memory())?;
    matrix.resize_with(rows, columns, |_, _| 0.0.into());
    Ok(matrix)
}

pub fn scratch(needed: StackReq) -> Result<MemBuffer> {
    MemBuffer::try_new(needed).map_err(|_| out_of_memory())
}

/// Writes `change` of each element of `from` to `to`, in blocks that stay in the cache whatever the two layouts are.
#[inline]
pub fn transfer<T: Copy, U>(from: MatRef<T>, mut to: MatMut<U>, change: impl Fn(T) -> U) {
    const SIDE: usize = 16;
    let (rows, columns) = to.shape();
    assert_eq!(from.shape(), (rows, columns));
    for top in (0..rows).step_by(SIDE) {
        for j in 0..columns {
            for i in top..rows.min(top + SIDE) {
                // SAFETY: `i < rows` and `j < columns`, and the assertion shows that both matrices have that shape.
                unsafe { *to.as_mut().get_mut_unchecked(i, j) = change(*from.get_unchecked(i, j)) };
            }
        }
    }
}

#[inline(never)]
pub fn copy<T: Copy>(from: MatRef<T>, to: MatMut<T>) {
    // Copying four columns at a time means that each cache line of a row-major source is loaded fewer times.
    let (from, mut to) = if to.row_stride() == 1 { (from, to) } else { (from.transpose(), to.transpose_mut()) };
    let (rows, columns) = to.shape();
    assert_eq!(from.shape(), (rows, columns));
    let paired = columns / 4 * 4;
    for j in (0..paired).step_by(4) {
        for i in 0..rows {
            // SAFETY: `i < rows` and `j + 4 <= columns`, and the assertion shows that both matrices have that shape.
            (j..j + 4).for_each(|j| unsafe { *to.as_mut().get_mut_unchecked(i, j) = *from.get_unchecked(i, j) });
        }
    }
    transfer(from.get(.., paired..), to.get_mut(.., paired..), |x| x);
}

/// Scales by a power of two so that squares neither overflow nor underflow, and returns the factor that undoes it. A
/// NaN or an infinity is an error, because the iterative methods might never end on one.
pub fn normalize<T: Scalar>(matrix: &mut Mat<T>) -> Result<f64> {
    let (mut largest, mut finite) = (0.0f64, true);
    for j in 0..matrix.ncols() {
        for x in matrix.col_as_slice(j) {
            let c64 { re, im } = (*x).into();
            let size = if re.abs() < im.abs() { im.abs() } else { re.abs() };
            (largest, finite) = (if largest < size { size } else { largest }, finite & re.is_finite() & im.is_finite());
        }
    }
    if !finite {
        return Err(range_error!("the matrix holds NaN or an infinity"));
    }
    if largest == 0.0 || (1e-8..1e8).contains(&largest) {
        return Ok(1.0);
    }
    let scale = f64::from_bits((largest.to_bits() >> 52).clamp(1, 2045) << 52);
    (0..matrix.ncols()).for_each(|j| matrix.col_as_slice_mut(j).iter_mut().for_each(|x| *x *= 1.0 / scale));
    Ok(scale)
}
