//! Element types.

use crate::code::{Decoded, decode};
use std::fmt;
use std::ops::RangeInclusive;

/// Set in the code of a dtype that is weak.
pub const WEAK_BIT: usize = 16;

/// JavaScript passes a dtype as its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    BF16,
    F16,
    F32,
    F64,
    C64,
    C128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Family {
    Bool,
    Integer,
    Float,
    Complex,
}

use DType::*;

impl DType {
    pub const ALL: [DType; 15] = [Bool, U8, U16, U32, U64, I8, I16, I32, I64, BF16, F16, F32, F64, C64, C128];

    /// Ignores [`WEAK_BIT`].
    #[inline(always)]
    pub fn from_code(code: usize) -> Decoded<Self> {
        decode("dtype", &Self::ALL, code & !WEAK_BIT)
    }

    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            U8 => "uint8",
            U16 => "uint16",
            U32 => "uint32",
            U64 => "uint64",
            I8 => "int8",
            I16 => "int16",
            I32 => "int32",
            I64 => "int64",
            BF16 => "bfloat16",
            F16 => "float16",
            F32 => "float32",
            F64 => "float64",
            C64 => "complex64",
            C128 => "complex128",
        }
    }

    /// Bytes in one element.
    pub const fn size(self) -> usize {
        match self {
            Bool | U8 | I8 => 1,
            U16 | I16 | BF16 | F16 => 2,
            U32 | I32 | F32 => 4,
            U64 | I64 | F64 | C64 => 8,
            C128 => 16,
        }
    }

    /// The bits of a float's fraction, or of that of a complex number's parts. The leading 1 is not counted.
    pub fn fraction_bits(self) -> u32 {
        match self.real() {
            BF16 => 7,
            F16 => 10,
            F32 => f32::MANTISSA_DIGITS - 1,
            F64 => f64::MANTISSA_DIGITS - 1,
            _ => 0,
        }
    }

    pub fn family(self) -> Family {
        match self {
            Bool => Family::Bool,
            U8 | U16 | U32 | U64 | I8 | I16 | I32 | I64 => Family::Integer,
            BF16 | F16 | F32 | F64 => Family::Float,
            C64 | C128 => Family::Complex,
        }
    }

    pub fn is_integer(self) -> bool {
        self.family() == Family::Integer
    }

    /// Float or complex.
    pub fn is_inexact(self) -> bool {
        self.family() >= Family::Float
    }

    pub fn is_signed_integer(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    /// The dtype of a complex number's parts; any other dtype is its own.
    pub fn real(self) -> Self {
        match self {
            C64 => F32,
            C128 => F64,
            other => other,
        }
    }

    /// The dtype that arithmetic runs in: 16-bit floats have none of their own.
    pub fn working(self) -> Self {
        if matches!(self, BF16 | F16) { F32 } else { self }
    }

    /// The values of an integer dtype or of `bool`.
    pub fn range(self) -> RangeInclusive<i128> {
        let bits = if self == Bool { 1 } else { 8 * self.size().min(8) };
        if self.is_signed_integer() { -(1 << (bits - 1))..=(1 << (bits - 1)) - 1 } else { 0..=(1 << bits) - 1 }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
