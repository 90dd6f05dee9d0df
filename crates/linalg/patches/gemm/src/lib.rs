//! Replaces the gemm crate for faer. It reduces products with any scale factor, conjugation and layout to the one real
//! product that the core computes.

use num_complex::{Complex, Complex64};
use numlane_link::core::{self, Matrix};

pub enum Parallelism {
    None,
}

/// The core decides for itself when to use threads.
pub fn get_threading_threshold() -> usize {
    usize::MAX
}

/// faer also instantiates single precision, in branches that a `float64` or `complex128` caller never takes.
pub trait Element: Copy + Default + PartialEq {
    const IS_COMPLEX: bool;

    fn widen(self) -> Complex64;

    fn is_zero(self) -> bool {
        self == Self::default()
    }
}

macro_rules! elements {
    ($($real:ty),*) => {$(
        impl Element for $real {
            const IS_COMPLEX: bool = false;

            fn widen(self) -> Complex64 {
                f64::from(self).into()
            }
        }

        impl Element for Complex<$real> {
            const IS_COMPLEX: bool = true;

            fn widen(self) -> Complex64 {
                Complex::new(self.re.into(), self.im.into())
            }
        }
    )*};
}

elements!(f32, f64);

/// `c = factor * a * b`, or `c += factor * a * b` if `accumulates`, for `m` by `k` times `k` by `n`.
///
/// faer's only call passes 1 as `_kept`, the factor of an accumulated `c`, and never asks to conjugate `c`.
///
/// # Safety
/// The matrices are valid for those sizes and in double precision, no dimension is zero, and `c` does not overlap `a`
/// or `b`.
#[allow(clippy::too_many_arguments)]
#[rustfmt::skip]
pub unsafe fn gemm<T: Element>(
    m: usize, n: usize, k: usize,
    c: *mut T, c_column: isize, c_row: isize, accumulates: bool,
    a: *const T, a_column: isize, a_row: isize,
    b: *const T, b_column: isize, b_row: isize,
    _kept: T, factor: T, _conj_c: bool, conj_a: bool, conj_b: bool, _: Parallelism,
) {
    let parts = if T::IS_COMPLEX { 2 } else { 1 };
    let matrix = |start: *const T, row, column| Matrix { start: start as *mut f64, row: parts * row, column: parts * column };
    let (a, b, c) = (matrix(a, a_row, a_column), matrix(b, b_row, b_column), matrix(c, c_row, c_column));
    // The core needs contiguous rows in the result, so a column-major result is computed as its transpose.
    let (operands, sides, conjugates) = if c_column == 1 {
        ([a, b, c], [m, n, k], [conj_a, conj_b])
    } else {
        ([b, a, c].map(Matrix::transposed), [n, m, k], [conj_b, conj_a])
    };
    // SAFETY: both functions have this one's contract, which still holds for the transposed product.
    unsafe {
        if T::IS_COMPLEX {
            complex(operands, sides, factor.widen(), conjugates, accumulates);
        } else {
            real(operands, sides, factor.widen().re, accumulates);
        }
    }
}

/// Up to this many multiplications, a plain loop takes less time than looking up a kernel.
const TINY: usize = 96;

/// # Safety
/// As for [`gemm`].
unsafe fn real([a, b, c]: [Matrix; 3], [m, n, k]: [usize; 3], factor: f64, accumulates: bool) {
    // SAFETY: by `gemm`'s contract the matrices are valid for these sizes, and every index is within them. `multiply`
    // is reached only if the rows of `c` are contiguous, and each scaled copy outlives that call.
    unsafe {
        if m.saturating_mul(n).saturating_mul(k) <= TINY || c.column != 1 {
            for (i, j) in (0..m).flat_map(|i| (0..n).map(move |j| (i, j))) {
                let sum = (0..k).fold(0.0, |sum, term| sum + *a.at(i, term) * *b.at(term, j));
                *c.at(i, j) = factor * sum + if accumulates { *c.at(i, j) } else { 0.0 };
            }
        } else if factor == 1.0 {
            core::multiply([a, b, c], [m, n, k], accumulates);
        } else if m < n {
            core::multiply([scaled(a, m, k, factor, &mut Vec::new()), b, c], [m, n, k], accumulates);
        } else {
            core::multiply([a, scaled(b, k, n, factor, &mut Vec::new()), c], [m, n, k], accumulates);
        }
    }
}

/// Copies the matrix times `factor` into `room`. The copy is column-major if the matrix is, and otherwise row-major.
///
/// # Safety
/// The matrix is valid for `rows` by `columns` elements.
unsafe fn scaled(matrix: Matrix, rows: usize, columns: usize, factor: f64, room: &mut Vec<f64>) -> Matrix {
    // SAFETY: the caller guarantees `rows` by `columns` valid elements, and every index is within those.
    unsafe {
        if matrix.row == 1 && matrix.column != 1 {
            return scaled(matrix.transposed(), columns, rows, factor, room).transposed();
        }
        room.reserve_exact(rows * columns);
        for i in 0..rows {
            match matrix.column {
                1 => room.extend(std::slice::from_raw_parts(matrix.at(i, 0), columns).iter().map(|x| factor * x)),
                _ => room.extend((0..columns).map(|j| factor * *matrix.at(i, j))),
            }
        }
    }
    Matrix::contiguous(room.as_mut_ptr(), columns)
}

/// Computes a complex product as one real product. `a` and `c` are read as real matrices with interleaved real and
/// imaginary parts, and each row of `b` is followed by i times that row.
///
/// # Safety
/// As for [`gemm`].
unsafe fn complex(
    [a, b, c]: [Matrix; 3],
    [m, n, k]: [usize; 3],
    factor: Complex64,
    [conj_a, conj_b]: [bool; 2],
    accumulates: bool,
) {
    // SAFETY: by `gemm`'s contract the matrices are valid for these sizes, and every index is within them. `left` and
    // `right` outlive the products.
    unsafe {
        let get = |matrix: Matrix, i, j, conjugate: bool| {
            let z = *matrix.at(i, j).cast::<Complex64>();
            if conjugate { z.conj() } else { z }
        };
        let (mut left, mut right) = (Vec::with_capacity(m * k), Vec::with_capacity(2 * k * n));
        (0..m).for_each(|i| left.extend((0..k).map(|term| get(a, i, term, conj_a))));
        for (term, turn) in (0..k).flat_map(|term| [(term, factor), (term, factor * Complex64::I)]) {
            right.extend((0..n).map(|j| turn * get(b, term, j, conj_b)));
        }
        let (a, b) =
            (Matrix::contiguous(left.as_mut_ptr().cast(), 2 * k), Matrix::contiguous(right.as_mut_ptr().cast(), 2 * n));
        // If the rows of the result are not contiguous, it is computed a column at a time.
        let width = if c.column == 2 { n } else { 1 };
        for j in (0..n).step_by(width) {
            let (b, c) = (Matrix { start: b.at(0, 2 * j), ..b }, Matrix { start: c.at(0, j), row: c.row, column: 1 });
            real([a, b, c], [m, 2 * width, 2 * k], 1.0, accumulates);
        }
    }
}
