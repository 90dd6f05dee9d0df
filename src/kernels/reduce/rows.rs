//! The loops over one row, which the compiler would leave scalar for floats and would not unroll for integers.

use crate::kernels::number::Number;
use crate::kernels::vector::{self, Float};
use num_complex::Complex;
use wide::{i8x16, i16x8, i32x4, i64x2, u8x16, u16x8, u32x4, u64x2};

pub trait RowFolds: Number {
    fn sum(row: &[Self]) -> Self {
        row.iter().fold(Self::ZERO, |total, &x| total.plus(x))
    }

    fn product(row: &[Self]) -> Self {
        row.iter().fold(Self::ONE, |total, &x| total.times(x))
    }

    fn row_extreme<const MAX: bool>(row: &[Self]) -> Self {
        row.iter().fold(if MAX { Self::LOWEST } else { Self::HIGHEST }, |best, &x| best.extreme::<MAX>(x))
    }

    /// Folds four rows into the first columns' extremes, if that can be done quickly, and says how many.
    fn column_extremes<const MAX: bool>(_best: &mut [Self], _rows: [&[Self]; 4]) -> usize {
        0
    }
}

macro_rules! row_folds {
    ($($integer:ty: $vector:ty),*; $($float:ty),*) => {
        $(impl RowFolds for $integer {
            #[inline(never)] // Three kernels use it, for sixteen instances each.
            fn row_extreme<const MAX: bool>(row: &[Self]) -> Self {
                let pick = |a: $vector, b: $vector| if MAX { a.max(b) } else { a.min(b) };
                let step = |best: [$vector; 4], group: [$vector; 4]| std::array::from_fn(|i| pick(best[i], group[i]));
                let ([a, b, c, d], rest) = vector::fold_groups(row, [<$vector>::splat(row[0]); 4], step);
                let lanes = pick(pick(a, b), pick(c, d)).to_array();
                let fold = |start: Self, elements: &[Self]| elements.iter().fold(start, |best, &x| best.extreme::<MAX>(x));
                fold(fold(row[0], &lanes), rest)
            }
        })*
        $(impl RowFolds for $float {
            fn sum(row: &[Self]) -> Self {
                vector::sum(row)
            }

            fn product(row: &[Self]) -> Self {
                vector::product(row)
            }

            fn row_extreme<const MAX: bool>(row: &[Self]) -> Self {
                vector::extreme::<Self, MAX>(row)
            }

            fn column_extremes<const MAX: bool>(best: &mut [Self], rows: [&[Self]; 4]) -> usize {
                vector::column_extremes::<Self, MAX>(best, rows)
            }
        })*
    };
}

row_folds!(u8: u8x16, u16: u16x8, u32: u32x4, i8: i8x16, i16: i16x8, i32: i32x4, i64: i64x2, u64: u64x2; f32, f64);

impl<T: Float + num_traits::Num> RowFolds for Complex<T> {
    fn sum(row: &[Self]) -> Self {
        if row.len() <= 32 {
            return row.iter().fold(<Self as Number>::ZERO, |total, &x| total + x);
        }
        let (front, back) = row.split_at(row.len() / 2);
        Self::sum(front) + Self::sum(back)
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn vector_folds_agree_with_plain_ones(values in prop::collection::vec(-999..999i32, 1..1200), nan in 0..2400usize) {
            let mut row: Vec<f32> = values.iter().map(|&x| x as f32).collect();
            prop_assert_eq!(f32::sum(&row), values.iter().sum::<i32>() as f32);
            prop_assert_eq!(f32::row_extreme::<true>(&row), *values.iter().max().unwrap() as f32);
            prop_assert_eq!(f32::row_extreme::<false>(&row), *values.iter().min().unwrap() as f32);
            if let Some(element) = row.get_mut(nan) {
                *element = f32::NAN;
                prop_assert!(f32::row_extreme::<true>(&row).is_nan() && f32::row_extreme::<false>(&row).is_nan());
            }
        }
    }
}
