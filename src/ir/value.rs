//! Real values, with the operators that record them.

use super::{Binary, Class, Lane, Node, Scalar, Unary};
use std::ops;

/// One real number, integer or mask in the graph being recorded. Its node's position is packed above its [`Lane`].
///
/// It is one word, and its methods are never inlined, because the size of the recording code matters and its speed does
/// not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct V(u32);

/// A value, or a number that takes the type of the value beside it.
pub trait Operand: Copy {
    fn beside(self, other: V) -> V;
}

impl Operand for V {
    fn beside(self, _: V) -> V {
        self
    }
}

impl Operand for f64 {
    #[inline(never)]
    fn beside(self, other: V) -> V {
        other.with_bits(match other.lane() {
            Lane::F32 => (self as f32).to_bits().into(),
            Lane::F64 => self.to_bits(),
            _ => self as i64 as u64,
        })
    }
}

impl Operand for i32 {
    fn beside(self, other: V) -> V {
        f64::from(self).beside(other)
    }
}

macro_rules! unary_methods {
    ($($name:ident $op:ident),*) => {$(
        pub fn $name(self) -> V {
            self.unary(Unary::$op)
        }
    )*};
}

macro_rules! binary_methods {
    ($($name:ident $op:ident),*) => {$(
        pub fn $name(self, other: impl Operand) -> V {
            self.binary(Binary::$op, other.beside(self))
        }
    )*};
}

impl V {
    pub(super) fn new(id: usize, lane: Lane) -> V {
        V((id as u32) << 8 | (lane.class as u32) << 4 | u32::from(lane.bytes))
    }

    pub fn id(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub fn lane(self) -> Lane {
        let class = [Class::Mask, Class::Signed, Class::Unsigned, Class::Float][(self.0 >> 4 & 3) as usize];
        Lane { class, bytes: self.0 as u8 & 15 }
    }

    pub fn is_signed(self) -> bool {
        self.lane().class == Class::Signed
    }

    /// Gives `single` if this value is an `f32`, and otherwise `double`.
    pub fn pick<T>(self, single: T, double: T) -> T {
        if self.lane().bytes == 4 { single } else { double }
    }

    /// A constant of this value's type.
    pub fn constant(self, number: impl Operand) -> V {
        number.beside(self)
    }

    /// A constant of this value's type, given by its bits.
    #[inline(never)]
    pub fn with_bits(self, bits: u64) -> V {
        Node::Constant(bits).record(self.lane())
    }

    #[inline(never)]
    fn unary(self, op: Unary) -> V {
        Node::Unary(op, self).record(self.lane())
    }

    #[inline(never)]
    fn binary(self, op: Binary, other: V) -> V {
        let lane = self.lane();
        let other = if lane.class == Class::Mask { other.convert(lane) } else { other };
        debug_assert_eq!(lane, other.lane());
        let compares = matches!(op, Binary::Eq | Binary::Ne | Binary::Lt | Binary::Le);
        Node::Binary(op, self, other).record(if compares { lane.with(Class::Mask) } else { lane })
    }

    unary_methods!(abs Abs, sqrt Sqrt, floor Floor, ceil Ceil, trunc Trunc, nearest Nearest);
    binary_methods!(min Min, max Max, eq Eq, ne Ne, lt Lt, le Le);

    pub fn gt(self, other: impl Operand) -> V {
        other.beside(self).lt(self)
    }

    pub fn ge(self, other: impl Operand) -> V {
        other.beside(self).le(self)
    }

    pub fn mul_add(self, factor: impl Operand, term: impl Operand) -> V {
        self.fused(factor.beside(self), term.beside(self))
    }

    #[inline(never)]
    fn fused(self, factor: V, term: V) -> V {
        Node::MulAdd(self, factor, term).record(self.lane())
    }

    /// This value, but `replacement` where `mask` is set.
    pub fn unless(self, mask: V, replacement: impl Operand) -> V {
        mask.select(replacement.beside(self), self)
    }

    #[inline(never)]
    pub fn select(self, yes: V, no: V) -> V {
        let mask = self.convert(yes.lane().with(Class::Mask));
        let no = no.convert(yes.lane());
        Node::Select { mask, yes, no }.record(yes.lane())
    }

    /// This value where `mask` is set, and zero elsewhere.
    #[inline(never)]
    pub fn only(self, mask: V) -> V {
        self & mask.convert(self.lane().with(Class::Mask)).reinterpret(self.lane().class)
    }

    #[inline(never)]
    pub fn convert(self, lane: Lane) -> V {
        if lane == self.lane() { self } else { Node::Convert(self).record(lane) }
    }

    #[inline(never)]
    pub fn reinterpret(self, class: Class) -> V {
        Node::Reinterpret(self).record(self.lane().with(class))
    }

    /// A float's bits, as a signed integer.
    pub fn to_bits(self) -> V {
        self.reinterpret(Class::Signed)
    }

    /// The float that has these bits.
    pub fn as_float(self) -> V {
        self.reinterpret(Class::Float)
    }

    pub fn is_nan(self) -> V {
        self.ne(self)
    }

    #[inline(never)]
    pub fn is_infinite(self) -> V {
        self.abs().eq(f64::INFINITY)
    }

    #[inline(never)]
    pub fn is_finite(self) -> V {
        self.abs().lt(f64::INFINITY)
    }

    /// A zero with this float's sign.
    pub fn sign_bit(self) -> V {
        self & -0.0
    }

    #[inline(never)]
    pub fn copysign(self, sign: V) -> V {
        self.abs() | sign.sign_bit()
    }

    /// Calls `function` on each element of floats, or of 64-bit integers.
    #[inline(never)]
    pub fn call(function: Scalar, arguments: &[V]) -> V {
        Node::Call(function, arguments.to_vec()).record(arguments[0].lane())
    }

    /// As `unless`, for a mask that everyday values do not set. `rare` then costs them nothing.
    #[inline(never)]
    pub fn unless_rare(self, mask: V, rare: V) -> V {
        Node::Seldom { mask: mask.convert(self.lane().with(Class::Mask)), rare, usual: self }.record(self.lane())
    }

    /// This value, but `function(arguments)` for the rare elements where `mask` is set.
    pub fn or_call(self, mask: V, function: Scalar, arguments: &[V]) -> V {
        self.unless_rare(mask, V::call(function, arguments))
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident),*) => {$(
        impl<T: Operand> ops::$trait<T> for V {
            type Output = V;

            fn $method(self, other: T) -> V {
                self.binary(Binary::$op, other.beside(self))
            }
        }

        impl ops::$trait<V> for f64 {
            type Output = V;

            fn $method(self, other: V) -> V {
                self.beside(other).binary(Binary::$op, other)
            }
        }
    )*};
}

operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, BitAnd bitand And, BitOr bitor Or, BitXor bitxor Xor);

impl ops::Neg for V {
    type Output = V;

    fn neg(self) -> V {
        self.unary(Unary::Neg)
    }
}

impl ops::Not for V {
    type Output = V;

    fn not(self) -> V {
        self.unary(Unary::Not)
    }
}

impl ops::Shl<u32> for V {
    type Output = V;

    #[inline(never)]
    fn shl(self, count: u32) -> V {
        Node::ShiftLeft(self, count).record(self.lane())
    }
}

impl ops::Shr<u32> for V {
    type Output = V;

    #[inline(never)]
    fn shr(self, count: u32) -> V {
        Node::ShiftRight(self, count).record(self.lane())
    }
}
