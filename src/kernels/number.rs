//! What generic kernels need from an element type.

use bytemuck::Pod;
use num_complex::Complex;

pub trait Number: Pod + PartialEq + Sync {
    const ZERO: Self;
    const ONE: Self;
    const LOWEST: Self;
    const HIGHEST: Self;

    /// Integers wrap.
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    fn less(self, other: Self) -> bool;

    #[allow(clippy::eq_op)]
    fn is_nan(self) -> bool {
        self != self
    }

    /// Whether this displaces `best` as the maximum, or the minimum. The first NaN wins.
    fn replaces<const MAX: bool>(self, best: Self) -> bool {
        let further = if MAX { best.less(self) } else { self.less(best) };
        (further | self.is_nan()) & !best.is_nan()
    }

    fn extreme<const MAX: bool>(self, next: Self) -> Self {
        if next.replaces::<MAX>(self) { next } else { self }
    }
}

macro_rules! real {
    ($($type:ty),*; $lowest:ident, $highest:ident, $plus:path, $minus:path, $times:path, $nan:expr) => {$(
        impl Number for $type {
            const ZERO: Self = 0 as $type;
            const ONE: Self = 1 as $type;
            const LOWEST: Self = Self::$lowest;
            const HIGHEST: Self = Self::$highest;

            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }

            fn minus(self, other: Self) -> Self {
                $minus(self, other)
            }

            fn times(self, other: Self) -> Self {
                $times(self, other)
            }

            fn less(self, other: Self) -> bool {
                self < other
            }

            fn extreme<const MAX: bool>(self, next: Self) -> Self {
                // In this form it vectorizes to one comparing instruction, and two more that let a NaN through.
                let further = if MAX { self < next } else { next < self };
                $nan(if further { next } else { self }, next)
            }
        }
    )*};
}

real!(u8, u16, u32, u64, i8, i16, i32, i64; MIN, MAX, Self::wrapping_add, Self::wrapping_sub, Self::wrapping_mul, |best, _| best);
real!(f32, f64; NEG_INFINITY, INFINITY, std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul, |best: Self, next: Self| {
    Self::from_bits(best.to_bits() | if next.is_nan() { !0 } else { 0 })
});

impl<T: Number + num_traits::Num> Number for Complex<T> {
    const ZERO: Self = Complex::new(T::ZERO, T::ZERO);
    const ONE: Self = Complex::new(T::ONE, T::ZERO);
    const LOWEST: Self = Complex::new(T::LOWEST, T::LOWEST);
    const HIGHEST: Self = Complex::new(T::HIGHEST, T::HIGHEST);

    fn plus(self, other: Self) -> Self {
        self + other
    }

    fn minus(self, other: Self) -> Self {
        self - other
    }

    fn times(self, other: Self) -> Self {
        self * other
    }

    fn less(self, other: Self) -> bool {
        self.re.less(other.re) || (self.re == other.re && self.im.less(other.im))
    }
}

/// Evaluates `$body` with `$T` as the Rust type of a dtype. 16-bit floats must have been widened.
macro_rules! with_type {
    ($dtype:expr, $T:ident => $body:expr) => {
        $crate::kernels::number::with_type!(@match $dtype, $T, $body, Bool | U8 => u8, U16 => u16, U32 => u32,
            U64 => u64, I8 => i8, I16 => i16, I32 => i32, I64 => i64, BF16 | F16 | F32 => f32, F64 => f64,
            C64 => num_complex::Complex32, C128 => num_complex::Complex64)
    };
    // The types that sums and products accumulate in. Any integer is taken to be 64 bits wide.
    (wide $dtype:expr, $T:ident => $body:expr) => {
        $crate::kernels::number::with_type!(@match $dtype, $T, $body, BF16 | F16 | F32 => f32, F64 => f64,
            C64 => num_complex::Complex32, C128 => num_complex::Complex64, _ => i64)
    };
    (integer $dtype:expr, $T:ident => $body:expr) => {
        $crate::kernels::number::with_type!(@match $dtype, $T, $body, Bool | U8 => u8, U16 => u16, U32 => u32,
            U64 => u64, I8 => i8, I16 => i16, I32 => i32, _ => i64)
    };
    (@match $dtype:expr, $T:ident, $body:expr, $($pattern:pat => $type:ty),*) => {{
        use $crate::dtype::DType::*;
        match $dtype {
            $($pattern => {
                type $T = $type;
                $body
            })*
        }
    }};
}

pub(crate) use with_type;
