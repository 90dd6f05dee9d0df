//! Factorizations of stacks of matrices, on faer, in `float64` or `complex128`.
//!
//! Every export takes whether the elements are complex, the number of matrices, their dimensions, and then the
//! addresses of arrays in C order. No count or dimension is zero unless the export's comment allows it.
//!
//! The `unsafe` code relies on one invariant, which js/linalg/kernels.ts keeps: each address points to matrices of the
//! shape and type that the export declares below.

mod balance;
mod check;
mod dividing;
mod eigen;
mod hermitian;
mod lu;
mod qr;
mod stack;
mod svd;

use faer::c64;
use numlane_link::done;
use stack::Stack;

numlane_link::side_module!();

/// Exports `$function` as `$name`, wrapping each address as a stack of matrices with the given dimensions.
macro_rules! export {
    ($(#[$doc:meta])* $name:ident = $module:ident::$function:ident($($option:ident: $type:ty),*; $($array:ident[$rows:expr, $columns:expr]),*)) => {
        $(#[$doc])*
        ///
        /// # Safety
        /// See the module's comment.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(complex: bool, count: usize, $($option: $type,)* $($array: *mut u8),*) -> i32 {
            macro_rules! run {
                ($element:ty) => {
                    // SAFETY: by the module's invariant, each address points to matrices of the declared shape.
                    $module::$function::<$element>($(unsafe { Stack::new($array, count, $rows, $columns) }),*, ($($option),*))
                };
            }
            done(if complex { run!(c64) } else { run!(f64) })
        }
    };
}

export! {
    /// If `shared`, `a` is a single matrix that is used for every `b`.
    solve = lu::solve(n: usize, k: usize, shared: bool; a[n, n], b[n, k], x[n, k])
}
export! {
    /// If `lenient`, a singular matrix gives infinities rather than an error.
    invert = lu::invert(n: usize, lenient: bool; a[n, n], inverse[n, n])
}
export! {
    determinant = lu::determinant(n: usize; a[n, n], value[1, 1])
}
export! {
    /// The logarithm is real.
    log_determinant = lu::log_determinant(n: usize; a[n, n], sign[1, 1], logarithm[1, 1])
}
export! {
    cholesky = lu::cholesky(n: usize, upper: bool; a[n, n], factor[n, n])
}
export! {
    /// `q_columns` may be 0.
    qr = qr::decompose(m: usize, n: usize, q_columns: usize, r_rows: usize; a[m, n], q[m, q_columns], r[r_rows, n])
}
export! {
    /// The singular values are real. `u_columns` and `v_rows` may both be 0.
    svd = svd::decompose(m: usize, n: usize, u_columns: usize, v_rows: usize;
        a[m, n], s[m.min(n), 1], u[m, u_columns], vh[v_rows, n])
}
export! {
    /// The values are real. `columns` is `n`, or 0 for no vectors.
    eigh = hermitian::decompose(n: usize, columns: usize, upper: bool; a[n, n], values[n, 1], vectors[n, columns])
}
export! {
    /// The results are complex. `columns` is `n`, or 0 for no vectors.
    eig = eigen::general(n: usize, columns: usize; a[n, n], values[n, 1], vectors[n, columns])
}
