//! Replaces the nano-gemm crate, which faer uses for small products. It forwards them to our `gemm`.

pub mod planless {
    pub use {execute as execute_c32, execute as execute_c64, execute as execute_f32, execute as execute_f64};

    /// # Safety
    /// As for [`gemm::gemm`]. Here each row stride comes before its column stride.
    #[allow(clippy::too_many_arguments)]
    #[rustfmt::skip]
    pub unsafe fn execute<T: gemm::Element>(
        m: usize, n: usize, k: usize,
        c: *mut T, c_row: isize, c_column: isize,
        a: *const T, a_row: isize, a_column: isize,
        b: *const T, b_row: isize, b_column: isize,
        kept: T, factor: T, conj_a: bool, conj_b: bool,
    ) {
        // SAFETY: `gemm` has this function's contract.
        unsafe {
            gemm::gemm(
                m, n, k, c, c_column, c_row, !kept.is_zero(), a, a_column, a_row, b, b_column, b_row,
                kept, factor, false, conj_a, conj_b, gemm::Parallelism::None,
            );
        }
    }
}
