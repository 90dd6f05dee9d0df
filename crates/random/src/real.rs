//! A trait over `f32` and `f64`, for the methods that NumPy runs entirely in one precision or the other.

use crate::pcg::Pcg64;
use crate::ziggurat::{EXPONENTIAL, EXPONENTIAL_SINGLE, NORMAL, NORMAL_SINGLE, Ziggurat};
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::LazyLock;

pub trait Real:
    Copy
    + PartialOrd
    + Into<f64>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    fn of(x: f64) -> Self;
    /// The normal and the exponential ziggurat, in that order.
    fn ziggurats() -> [&'static LazyLock<Ziggurat>; 2];
    fn uniform(rng: &mut Pcg64) -> Self;
    fn normal(ziggurat: &Ziggurat, rng: &mut Pcg64) -> Self;
    fn exponential(ziggurat: &Ziggurat, rng: &mut Pcg64) -> Self;

    fn log(self) -> Self {
        Self::of(self.into().ln())
    }
}

macro_rules! real {
    ($type:ty, $ziggurats:expr, $uniform:ident, $normal:ident, $exponential:ident) => {
        impl Real for $type {
            fn of(x: f64) -> Self {
                x as $type
            }

            fn ziggurats() -> [&'static LazyLock<Ziggurat>; 2] {
                $ziggurats
            }

            #[inline(always)]
            fn uniform(rng: &mut Pcg64) -> Self {
                rng.$uniform()
            }

            #[inline(always)]
            fn normal(ziggurat: &Ziggurat, rng: &mut Pcg64) -> Self {
                ziggurat.$normal(rng)
            }

            #[inline(always)]
            fn exponential(ziggurat: &Ziggurat, rng: &mut Pcg64) -> Self {
                ziggurat.$exponential(rng)
            }
        }
    };
}

real!(f64, [&NORMAL, &EXPONENTIAL], next_f64, normal, exponential);
real!(f32, [&NORMAL_SINGLE, &EXPONENTIAL_SINGLE], next_f32, normal_single, exponential_single);
