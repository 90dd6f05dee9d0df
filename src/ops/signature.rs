//! Decides, from types alone, what an operation computes in and which values must be checked first.

use super::{Op, Rule};
use crate::code::Decoded;
use crate::dtype::DType::{self, *};
use crate::dtype::{Family, Mode, Type, promote};
use crate::error::{Result, range_error, type_error};

/// What is known of an argument without looking at an array's values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    Array(Type),
    /// An array whose values matter and whose bits do not: indices, counts, and results of arithmetic with literals.
    Numbers(Type),
    /// A literal of safe whole numbers.
    Whole,
    /// A literal with a finite number beyond 2^53.
    Huge,
}

impl Argument {
    pub fn from_code(code: usize) -> Decoded<Self> {
        Ok(match code {
            32 => Self::Whole,
            33 => Self::Huge,
            48..63 => Self::Numbers(Type::from_code(code - 48)?),
            63 => Self::Numbers(Type::weak(I64)),
            _ => Self::Array(Type::from_code(code)?),
        })
    }

    fn array(&self) -> Option<Type> {
        match *self {
            Self::Array(array) | Self::Numbers(array) => Some(array),
            _ => None,
        }
    }

    fn is_integer_array(&self) -> bool {
        self.array().is_some_and(|array| array.dtype.is_integer())
    }

    fn is_bigint(&self) -> bool {
        matches!(self, Self::Array(array) if array.weak && array.dtype.is_integer())
    }

    fn is_chosen_float(&self) -> bool {
        matches!(self, Self::Array(array) if !array.weak && array.dtype.is_inexact())
    }
}

/// Conditions on values, which the caller checks before it runs the operation.
#[derive(Default)]
pub struct Checks {
    /// One bit for each argument whose values must be whole and within the compute dtype.
    pub fit: u8,
    /// The result must not wrap.
    pub exact: bool,
    /// The exponent must not be negative.
    pub natural_exponent: bool,
    /// If an argument fails `fit`, do not throw, but resolve again with the literals as floats.
    pub float_if_unfit: bool,
}

pub struct Signature {
    pub compute: DType,
    pub result: Type,
    pub checks: Checks,
    /// Whether the result is [`Argument::Numbers`].
    pub gives_numbers: bool,
}

/// The type that `argument` takes beside `others`.
fn type_beside(argument: Argument, others: &[Argument], rule: Rule) -> Result<Type> {
    let wide = |other: &Argument| matches!(other.array(), Some(Type { dtype: I64 | U64, .. }));
    let beside_integers = others.iter().any(Argument::is_integer_array);
    Ok(match argument {
        Argument::Huge if others.iter().any(wide) => {
            return Err(range_error!("a number beyond 2^53 is not exact beside 64-bit integers; write a bigint"));
        }
        Argument::Numbers(array) if array.dtype.is_integer() || rule != Rule::Bitwise => array,
        Argument::Array(array) if !(array.weak && array.dtype.family() == Family::Float) => array,
        _ if rule == Rule::Bitwise => Type::weak(I64),
        Argument::Whole if beside_integers => Type::weak(I64),
        Argument::Array(array) => array,
        _ => Type::weak(F64),
    })
}

/// An integer dtype in which two integer or bool arrays compare exactly.
fn comparable(a: DType, b: DType) -> Result<DType> {
    let common = promote(Type::strong(a), Type::strong(b), Mode::All)?.dtype;
    Ok(if common.is_inexact() { U64 } else { common })
}

pub fn resolve(op: &Op, arguments: &[Argument], mode: Mode) -> Result<Signature> {
    let mut checks = Checks::default();
    if op.rule == Rule::Logical {
        return Ok(Signature { compute: Bool, result: Type::strong(Bool), checks, gives_numbers: false });
    }
    let skipped = usize::from(op.rule == Rule::Select);
    let values = arguments.get(skipped..).unwrap_or_default();
    let types = values.iter().map(|&value| type_beside(value, values, op.rule)).collect::<Result<Vec<_>>>()?;
    let mut common = types.iter().try_fold(Type::strong(Bool), |common, &next| promote(common, next, mode))?;
    let has_literal = values.contains(&Argument::Whole);

    if matches!(op.rule, Rule::Float | Rule::Neighbour) || (!op.integer.exists() && op.float.exists()) {
        common = common.inexact();
    } else if op.rule == Rule::Compare && !has_literal && types.iter().all(|ty| !ty.dtype.is_inexact()) {
        common = Type::strong(types.iter().try_fold(Bool, |common, next| comparable(common, next.dtype))?);
    }
    if common.dtype == Bool && !op.accepts(Bool) && op.rule != Rule::Signed {
        common = Type::strong(I8);
    }
    let compute = common.dtype;
    if !op.accepts(compute) {
        return Err(type_error!("{compute} is not supported; convert it with astype"));
    }

    let has_numbers = values.iter().any(|value| matches!(value, Argument::Numbers(_)));
    let beside_literal = has_literal && values.iter().any(Argument::is_integer_array);
    let keeps_numbers = has_numbers && !values.iter().any(Argument::is_bigint);
    if compute.is_integer() && (op.rule != Rule::Compare || has_literal) {
        // Between arrays, these give a result that is no wider than the operands.
        let may_grow = !matches!(op.rule, Rule::Bitwise | Rule::Strong);
        checks.exact = op.exact.is_some() && (beside_literal || (keeps_numbers && may_grow));
        checks.float_if_unfit = op.rule == Rule::Compare || (op.rule == Rule::Select && has_literal);
        checks.natural_exponent = op.name == "power" && !checks.exact && compute.is_signed_integer();
        for (position, value) in values.iter().enumerate() {
            let must_fit = match value.array() {
                Some(array) => (array.weak || array.dtype.is_inexact()) && array.dtype != compute && !checks.exact,
                None => !checks.exact,
            };
            checks.fit |= u8::from(must_fit) << (position + skipped);
        }
    }
    let result = match op.rule {
        Rule::Compare | Rule::Test => Type::strong(Bool),
        Rule::Strong => Type::strong(compute),
        Rule::Magnitude => common.real(),
        _ => common,
    };
    let gives_numbers = match result {
        // A bitwise operation cannot take a fraction, so its result does not depend on a number happening to be whole.
        _ if result.dtype.is_integer() => keeps_numbers || (beside_literal && op.rule != Rule::Bitwise),
        Type { dtype: F64, weak: false } => !values.iter().any(Argument::is_chosen_float),
        _ => false,
    };
    Ok(Signature { compute, result, checks, gives_numbers })
}
