//! Unsigned integers that order as elements do.

use super::radix::Key;
use bytemuck::Pod;

pub trait Sortable: Pod + Sync {
    type Key: Key;

    /// Reversible, except that every NaN becomes the same one.
    fn key(self) -> Self::Key;
    fn from_key(key: Self::Key) -> Self;

    /// A key that is equal for elements that compare equal.
    fn rank(self) -> Self::Key {
        self.key()
    }
}

macro_rules! integers {
    ($($type:ty: $key:ty),*) => {$(
        impl Sortable for $type {
            type Key = $key;

            fn key(self) -> $key {
                (self as $key).wrapping_sub(Self::MIN as $key)
            }

            fn from_key(key: $key) -> Self {
                key.wrapping_add(Self::MIN as $key) as Self
            }
        }
    )*};
}

integers!(u8: u32, u16: u32, u32: u32, u64: u64, i8: u32, i16: u32, i32: u32, i64: u64);

macro_rules! floats {
    ($($type:ty: $key:ty, $signed:ty);*) => {$(
        impl Sortable for $type {
            type Key = $key;

            /// Flips every bit of a negative number, and the sign of a positive one.
            fn key(self) -> $key {
                let bits = if self.is_nan() { Self::NAN.abs() } else { self }.to_bits();
                bits ^ ((bits as $signed >> (<$key>::BITS - 1)) | <$signed>::MIN) as $key
            }

            fn from_key(key: $key) -> Self {
                Self::from_bits(key ^ ((!key as $signed >> (<$key>::BITS - 1)) | <$signed>::MIN) as $key)
            }

            fn rank(self) -> $key {
                (self + 0.0).key()
            }
        }
    )*};
}

floats!(f32: u32, i32; f64: u64, i64);
