//! The inner loops of reductions, for each way of combining and each dtype.

use crate::dtype::DType::{self, *};
use crate::kernels::number::{Number, with_type};
use crate::kernels::vector::{self, Float};
use num_complex::Complex;
use num_traits::AsPrimitive;
use std::marker::PhantomData;
use std::slice::{from_raw_parts, from_raw_parts_mut};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Prod,
    Max,
    Min,
}

/// A block of `rows` rows of `width` contiguous elements, `pitch` elements apart.
#[derive(Clone, Copy)]
pub struct Rows {
    pub data: *const u8,
    pub rows: usize,
    pub width: usize,
    pub pitch: usize,
}

impl Rows {
    pub fn dense(data: *const u8, rows: usize, width: usize) -> Self {
        Self { data, rows, width, pitch: width }
    }

    /// # Safety
    /// The block holds elements of type `T`, and `row` is below `rows`.
    pub unsafe fn row<'a, T>(&self, row: usize) -> &'a [T] {
        // SAFETY: the caller vouches for the block.
        unsafe { from_raw_parts(self.data.cast::<T>().add(row * self.pitch), self.width) }
    }
}

/// One fold's loops with their types erased, so that the code that drives them exists once.
pub struct Loops {
    /// The dtype of the totals. It holds the total of a tile's worth of elements.
    pub total: DType,
    /// Writes the total of each row.
    pub along: unsafe fn(Rows, *mut u8),
    /// Folds the rows, in order, into one row of totals, which is first reset if the flag is set.
    pub down: unsafe fn(Rows, *mut u8, bool),
}

pub(super) trait Combine {
    type Element: Number;
    type Total: Number;
    const IDENTITY: Self::Total;

    fn step(total: Self::Total, element: Self::Element) -> Self::Total;

    fn row(row: &[Self::Element]) -> Self::Total {
        row.iter().fold(Self::IDENTITY, |total, &element| Self::step(total, element))
    }
}

/// The element types whose rows need more than the plain loop, which the compiler vectorizes only for integers.
pub(super) trait RowFolds: Number {
    fn sum(row: &[Self]) -> Self {
        row.iter().fold(Self::ZERO, |total, &x| total.plus(x))
    }

    fn row_extreme<const MAX: bool>(row: &[Self]) -> Self {
        row.iter().fold(if MAX { Self::LOWEST } else { Self::HIGHEST }, |best, &x| best.extreme::<MAX>(x))
    }
}

macro_rules! row_folds {
    ($($integer:ty),*; $($float:ty),*) => {
        $(impl RowFolds for $integer {})*
        $(impl RowFolds for $float {
            fn sum(row: &[Self]) -> Self {
                vector::sum(row)
            }

            fn row_extreme<const MAX: bool>(row: &[Self]) -> Self {
                vector::extreme::<Self, MAX>(row)
            }
        })*
    };
}

row_folds!(u8, u16, u32, u64, i8, i16, i32, i64; f32, f64);

impl<T: Float + num_traits::Num> RowFolds for Complex<T> {
    fn sum(row: &[Self]) -> Self {
        if row.len() <= 32 {
            return row.iter().fold(<Self as Number>::ZERO, |total, &x| total + x);
        }
        let (front, back) = row.split_at(row.len() / 2);
        Self::sum(front) + Self::sum(back)
    }
}

struct Sum<T>(PhantomData<T>);
struct WideningSum<T, Total>(PhantomData<(T, Total)>);
struct Product<T>(PhantomData<T>);
pub(super) struct Extreme<T, const MAX: bool>(PhantomData<T>);

impl<T: RowFolds> Combine for Sum<T> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = T::ZERO;

    fn step(total: T, element: T) -> T {
        total.plus(element)
    }

    fn row(row: &[T]) -> T {
        T::sum(row)
    }
}

impl<T: Number + AsPrimitive<Total>, Total: Number> Combine for WideningSum<T, Total> {
    type Element = T;
    type Total = Total;
    const IDENTITY: Total = Total::ZERO;

    fn step(total: Total, element: T) -> Total {
        total.plus(element.as_())
    }
}

impl<T: Number> Combine for Product<T> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = T::ONE;

    fn step(total: T, element: T) -> T {
        total.times(element)
    }
}

impl<T: RowFolds, const MAX: bool> Combine for Extreme<T, MAX> {
    type Element = T;
    type Total = T;
    const IDENTITY: T = if MAX { T::LOWEST } else { T::HIGHEST };

    fn step(best: T, element: T) -> T {
        best.extreme::<MAX>(element)
    }

    fn row(row: &[T]) -> T {
        T::row_extreme::<MAX>(row)
    }
}

/// # Safety
/// `block` holds `C::Element`s, and `out` has room for a total a row.
unsafe fn along<C: Combine>(block: Rows, out: *mut u8) {
    // SAFETY: the caller vouches for both.
    let (totals, rows) =
        unsafe { (from_raw_parts_mut(out.cast::<C::Total>(), block.rows), (0..).map(|i| block.row(i))) };
    if block.width <= 4 {
        // Colour channels and coordinates: too short to be worth entering a loop.
        for (total, row) in totals.iter_mut().zip(rows) {
            *total = (0..4).filter_map(|i| row.get(i)).fold(C::IDENTITY, |total, &element| C::step(total, element));
        }
    } else {
        totals.iter_mut().zip(rows).for_each(|(total, row)| *total = C::row(row));
    }
}

/// # Safety
/// `block` holds `C::Element`s, and `out` is one row of totals.
unsafe fn down<C: Combine>(block: Rows, out: *mut u8, reset: bool) {
    // SAFETY: the caller vouches for both, and only rows below `block.rows` are asked for.
    let (totals, row) = unsafe { (from_raw_parts_mut(out.cast::<C::Total>(), block.width), |i| block.row(i)) };
    if reset {
        totals.fill(C::IDENTITY);
    }
    // Four rows a pass, so that totals are loaded and stored a quarter as often.
    for i in (0..block.rows / 4).map(|group| 4 * group) {
        let rows = [row(i), row(i + 1), row(i + 2), row(i + 3)];
        for (j, total) in totals.iter_mut().enumerate() {
            *total = rows.iter().fold(*total, |total, row| C::step(total, row[j]));
        }
    }
    for i in block.rows / 4 * 4..block.rows {
        totals.iter_mut().zip(row(i)).for_each(|(total, &element)| *total = C::step(*total, element));
    }
}

fn loops_of<C: Combine>(total: DType) -> Loops {
    Loops { total, along: along::<C>, down: down::<C> }
}

impl Fold {
    /// A product's integers must already be 64 bits wide.
    pub fn loops(self, dtype: DType) -> Loops {
        match (self, dtype) {
            (Fold::Sum, Bool | U8) => loops_of::<WideningSum<u8, i32>>(I32),
            (Fold::Sum, I8) => loops_of::<WideningSum<i8, i32>>(I32),
            (Fold::Sum, U16) => loops_of::<WideningSum<u16, i32>>(I32),
            (Fold::Sum, I16) => loops_of::<WideningSum<i16, i32>>(I32),
            (Fold::Sum, U32) => loops_of::<WideningSum<u32, i64>>(U64),
            (Fold::Sum, I32) => loops_of::<WideningSum<i32, i64>>(I64),
            (Fold::Sum, _) => with_type!(wide dtype, T => loops_of::<Sum<T>>(dtype)),
            (Fold::Prod, _) => with_type!(wide dtype, T => loops_of::<Product<T>>(dtype)),
            (Fold::Max, _) => with_type!(dtype, T => loops_of::<Extreme<T, true>>(dtype)),
            (Fold::Min, _) => with_type!(dtype, T => loops_of::<Extreme<T, false>>(dtype)),
        }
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
