//! The table of elementwise operations: for each, its name, its dtype rule and its body for each family of dtypes.

pub mod exact;
mod signature;
mod table;

pub use signature::{Argument, Checks, Signature, resolve};
pub use table::TABLE;

use crate::dtype::{DType, Family};
use crate::ir::{C, Class, Element, Lane, V};
use crate::math::representation::next_after;

/// How an operation's dtypes follow from its arguments'.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rule {
    /// The promoted type. Without a body for `bool`, it runs as `int8`.
    Promote,
    /// As `Promote`, but `bool` is an error.
    Signed,
    /// As `Promote`, but never weak.
    Strong,
    /// As `Promote`, but a complex argument gives a real result.
    Magnitude,
    /// As `Promote`, but weak floats must be whole and count as integers.
    Bitwise,
    /// Integers and bools become `float64*`.
    Float,
    /// As `Float`, for real numbers. The body steps through the bits of the dtype itself, however narrow.
    Neighbour,
    /// Compares exactly and gives `bool`.
    Compare,
    /// Gives `bool`.
    Test,
    /// Takes every argument as `bool`.
    Logical,
    /// Takes the first argument as `bool` and promotes the rest.
    Select,
    /// The caller names the result.
    Cast,
}

#[derive(Clone, Copy)]
pub enum Body<T> {
    Missing,
    One(fn(T) -> T),
    Two(fn(T, T) -> T),
    Four(fn(T, T, T, T) -> T),
}

impl<T: Copy> Body<T> {
    fn exists(&self) -> bool {
        !matches!(self, Body::Missing)
    }

    fn apply(&self, arguments: &[T]) -> Option<T> {
        match (self, arguments) {
            (Body::One(f), &[a, ..]) => Some(f(a)),
            (Body::Two(f), &[a, b, ..]) => Some(f(a, b)),
            (Body::Four(f), &[a, b, c, d]) => Some(f(a, b, c, d)),
            _ => None,
        }
    }
}

pub struct Op {
    pub name: &'static str,
    pub rule: Rule,
    cost: u8,
    boolean: Body<V>,
    integer: Body<V>,
    float: Body<V>,
    /// A real or boolean result is the returned value's `re`.
    complex: Body<C>,
    /// The true result for integers, for the operations that must not wrap beside a JavaScript number.
    pub exact: Option<exact::Function>,
}

/// The position of a row in [`TABLE`]. In a constant, a wrong name fails the build.
pub const fn id(name: &str) -> u8 {
    let mut position = 0;
    while !TABLE[position].name.eq_ignore_ascii_case(name) {
        position += 1;
    }
    position as u8
}

impl Op {
    /// A rough cost for each element, in additions.
    pub fn cost(&self) -> u64 {
        self.cost.into()
    }

    fn accepts(&self, dtype: DType) -> bool {
        matches!(self.rule, Rule::Select | Rule::Cast)
            || match dtype.family() {
                Family::Bool => self.boolean.exists(),
                Family::Integer => self.integer.exists(),
                Family::Float => self.float.exists() || self.rule == Rule::Neighbour,
                Family::Complex => self.complex.exists(),
            }
    }

    /// Records this operation, computing in `compute`. Gives `None` for arguments that [`resolve`] would refuse.
    pub fn record(&self, arguments: &[Element], compute: DType) -> Option<Element> {
        match (self.rule, arguments) {
            (Rule::Cast, &[value]) => return Some(value),
            (Rule::Select, &[mask, yes, no]) => {
                return Some(no.cast(compute).unless(mask.cast(DType::Bool).value(), yes.cast(compute)));
            }
            (Rule::Neighbour, &[x, y]) => {
                let [x, y] = [x, y].map(|argument| argument.cast(compute));
                let both = |x: Element| (x.cast(compute.working()).value(), x.value().reinterpret(Class::Unsigned));
                return Some(Element::new(compute, next_after(both(x), both(y)).reinterpret(x.value().lane().class)));
            }
            _ => {}
        }
        let working = compute.working();
        let cast = || arguments.iter().map(|argument| argument.cast(compute).cast(working));
        let reals = |body: &Body<V>| body.apply(&cast().map(Element::value).collect::<Vec<_>>()).map(|v| C::new(v, v));
        let mut result = match working.family() {
            Family::Bool => reals(&self.boolean),
            Family::Integer => reals(&self.integer),
            Family::Float => reals(&self.float),
            Family::Complex => self.complex.apply(&cast().map(Element::parts).collect::<Vec<_>>()),
        }?;
        if self.rule == Rule::Compare && compute == DType::U64 {
            result.re = self.with_negatives(result.re, arguments)?;
        }
        Some(Element::complex(if result.re.lane().class == Class::Mask { DType::Bool } else { working }, result))
    }

    /// No dtype holds both `uint64` and a signed integer, but a negative one compares as it would with zero.
    fn with_negatives(&self, unsigned: V, arguments: &[Element]) -> Option<V> {
        let Some(position) = arguments.iter().position(|argument| argument.dtype().is_signed_integer()) else {
            return Some(unsigned);
        };
        let signed = arguments[position].value().convert(Lane::U64.with(Class::Signed));
        let mut pair = [signed.constant(0); 2];
        pair[position] = signed;
        Some(unsigned.unless(signed.lt(0), self.integer.apply(&pair)?))
    }
}
