//! How dtypes combine: the promotion table, written as the rules that produce it.

use crate::code::Decoded;
use crate::error::{Result, type_error};
use numlane_link::dtype::DType::*;
use numlane_link::dtype::WEAK_BIT;
pub use numlane_link::dtype::{DType, Family};
use std::fmt;

/// A dtype, and whether it is weak, which means that it adapts to the width of a strong operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub dtype: DType,
    pub weak: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    All,
    /// Refuses pairs that would lose precision or widen both sides.
    Safe,
}

impl Type {
    pub const fn strong(dtype: DType) -> Self {
        Self { dtype, weak: false }
    }

    pub const fn weak(dtype: DType) -> Self {
        Self { dtype, weak: true }
    }

    pub fn from_code(code: usize) -> Decoded<Self> {
        Ok(Self { dtype: DType::from_code(code)?, weak: code & WEAK_BIT != 0 })
    }

    pub fn code(self) -> usize {
        self.dtype as usize | if self.weak { WEAK_BIT } else { 0 }
    }

    /// The type to use where a float is needed.
    pub fn inexact(self) -> Self {
        if self.dtype.is_inexact() { self } else { Self::weak(F64) }
    }

    pub fn real(self) -> Self {
        Self { dtype: self.dtype.real(), ..self }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.dtype, if self.weak { "*" } else { "" })
    }
}

pub fn promote(a: Type, b: Type, mode: Mode) -> Result<Type> {
    let (low, high) = if a.dtype as u8 <= b.dtype as u8 { (a, b) } else { (b, a) };
    let (result, safe) = match (low.weak, high.weak) {
        _ if low.dtype == Bool => (high, true),
        (true, true) => (high, true),
        (true, false) => with_weak(high.dtype, low.dtype),
        (false, true) => with_weak(low.dtype, high.dtype),
        (false, false) => both_strong(low.dtype, high.dtype),
    };
    if mode == Mode::Safe && !safe {
        return Err(type_error!("{a} and {b} do not combine in safe promotion mode; convert one with astype"));
    }
    Ok(result)
}

/// Gives the result and whether it is safe.
fn with_weak(strong: DType, weak: DType) -> (Type, bool) {
    match (strong.family(), weak.family()) {
        (ours, theirs) if ours >= theirs => (Type::strong(strong), true),
        (Family::Float, _) => (Type::strong(if strong == F64 { C128 } else { C64 }), strong == F64),
        (_, Family::Complex) => (Type::weak(C128), strong.size() < 8),
        _ => (Type::weak(F64), strong.size() < weak.size() && weak == F64),
    }
}

/// Gives the result and whether it is safe. `low` is not after `high` in `DType`'s order.
fn both_strong(low: DType, high: DType) -> (Type, bool) {
    let fits = low.size() < high.real().size();
    let (dtype, safe) = match (low, high) {
        (U64, _) if high.is_signed_integer() => return (Type::weak(F64), false),
        (U8, I8) => (I16, false),
        (U16, I8 | I16) => (I32, false),
        (U32, I8 | I16 | I32) => (I64, false),
        (BF16, F16) => (F32, false),
        (F64, C64) => (C128, false),
        _ => (high, fits || low == high || low.is_inexact()),
    };
    (Type::strong(dtype), safe)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn types() -> impl Iterator<Item = Type> + Clone {
        DType::ALL.into_iter().map(Type::strong).chain([I32, I64, F32, F64, C128].map(Type::weak))
    }

    #[test]
    fn promotion_is_symmetric_and_idempotent() {
        for a in types() {
            assert_eq!(promote(a, a, Mode::Safe), Ok(a));
            for b in types() {
                assert_eq!(promote(a, b, Mode::All), promote(b, a, Mode::All));
                assert_eq!(promote(a, b, Mode::Safe).ok(), promote(b, a, Mode::Safe).ok());
            }
        }
    }

    #[test]
    fn safe_integer_results_hold_both_operands() {
        let integers = || DType::ALL.into_iter().filter(|dtype| dtype.is_integer());
        for (a, b) in integers().flat_map(|a| integers().map(move |b| (a, b))) {
            if let Ok(result) = promote(Type::strong(a), Type::strong(b), Mode::Safe) {
                let range = result.dtype.range();
                assert!([a, b].iter().all(|d| range.contains(d.range().start()) && range.contains(d.range().end())));
            }
        }
    }
}
