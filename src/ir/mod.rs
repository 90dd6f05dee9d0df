//! A small language for the work done on one element.
//!
//! Running ordinary Rust on [`V`] values records a [`Graph`] instead of computing. Every elementwise operation is
//! written once in this way, and a back end turns the graph of a whole expression into one loop.

mod complex;
mod element;
mod half;
mod schedule;
mod value;

pub use complex::C;
pub use element::Element;
pub use schedule::Schedule;
pub use value::{Operand, V};

use arrayvec::ArrayVec;
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// The result of a comparison: all ones or all zeros.
    Mask,
    Signed,
    Unsigned,
    Float,
}

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub class: Class,
    pub bytes: u8,
}

impl Lane {
    pub const U8: Lane = Lane { class: Class::Unsigned, bytes: 1 };
    pub const U16: Lane = Lane { class: Class::Unsigned, bytes: 2 };
    pub const U32: Lane = Lane { class: Class::Unsigned, bytes: 4 };
    pub const U64: Lane = Lane { class: Class::Unsigned, bytes: 8 };
    pub const I32: Lane = Lane { class: Class::Signed, bytes: 4 };
    pub const F32: Lane = Lane { class: Class::Float, bytes: 4 };
    pub const F64: Lane = Lane { class: Class::Float, bytes: 8 };

    pub fn with(self, class: Class) -> Lane {
        Lane { class, ..self }
    }

    pub fn bits(self) -> u32 {
        8 * u32::from(self.bytes)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Neg,
    Abs,
    Not,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// Rounds halves to even.
    Nearest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    /// Floats, or integers of up to 32 bits, which truncate. An integer result that does not exist is arbitrary.
    Div,
    And,
    Or,
    Xor,
    /// `if b < a { b } else { a }`, so a NaN wins only on the left.
    Min,
    /// `if a < b { b } else { a }`, so a NaN wins only on the left.
    Max,
    Eq,
    Ne,
    Lt,
    Le,
}

/// A compiled function of one element, for work that does not vectorize. Floats pass as `f64` and integers as `i64`.
#[derive(Clone, Copy, Debug)]
pub enum Function {
    Float1(extern "C" fn(f64) -> f64),
    Float2(extern "C" fn(f64, f64) -> f64),
    Float4(extern "C" fn(f64, f64, f64, f64) -> f64),
    Integer2(extern "C" fn(i64, i64) -> i64),
}

#[derive(Clone, Copy, Debug)]
pub struct Scalar {
    /// The name by which a back end that cannot call `function` recognizes it.
    pub name: &'static str,
    pub function: Function,
}

/// Wraps a Rust closure, or a function of one `f64`, as a [`Scalar`].
///
/// Use `libm` only for what `f64` lacks. The xsf crate calls the standard library's copy, and both would be shipped.
macro_rules! scalar {
    ($name:expr, $variant:ident, $type:ty, |$($argument:ident),*| $body:expr) => {{
        extern "C" fn function($($argument: $type),*) -> $type {
            // The GPU's module never calls these, so it leaves out their code and tables.
            if cfg!(shaders_only) { unreachable!() } else { $body }
        }
        $crate::ir::Scalar { name: $name, function: $crate::ir::Function::$variant(function) }
    }};
    ($home:ident::$function:ident) => {
        $crate::ir::scalar!(stringify!($function), Float1, f64, |x| $home::$function(x))
    };
}

pub(crate) use scalar;

/// Which part of an input a load reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Real,
    Imaginary,
    /// One entry of an input that is a table, whatever element the loop is at.
    Entry(u32),
}

/// The values that a node reads.
pub type Operands = ArrayVec<V, 4>;

#[derive(Clone, Debug)]
pub enum Node {
    Load {
        input: usize,
        part: Part,
    },
    Constant(u64),
    Unary(Unary, V),
    Binary(Binary, V, V),
    ShiftLeft(V, u32),
    /// Arithmetic for signed values, logical for unsigned ones.
    ShiftRight(V, u32),
    /// `a * b + c`, rounded once where the processor can.
    MulAdd(V, V, V),
    Select {
        mask: V,
        yes: V,
        no: V,
    },
    /// Floats truncate and saturate, with NaN as 0; integers wrap; masks change width.
    Convert(V),
    Reinterpret(V),
    Call(Scalar, Vec<V>),
    /// As `Select`, for a mask that is seldom set. A loop may skip computing `rare` until some element sets it.
    Seldom {
        mask: V,
        rare: V,
        usual: V,
    },
}

/// Nodes in the order they run, and the value, or real and imaginary parts, to store.
pub struct Graph {
    pub nodes: Vec<(Node, Lane)>,
    pub outputs: Vec<V>,
}

thread_local! {
    static RECORDING: RefCell<Vec<(Node, Lane)>> = const { RefCell::new(Vec::new()) };
}

static FUSED: AtomicBool = AtomicBool::new(false);

/// Whether `MulAdd` is sure to round once. It is not, unless the back end has said so.
pub fn mul_add_is_fused() -> bool {
    FUSED.load(Relaxed)
}

pub fn set_mul_add_is_fused(fused: bool) {
    FUSED.store(fused, Relaxed);
}

impl Graph {
    /// Records what `body` does. Its values mean nothing once it returns.
    pub fn record(body: impl FnOnce() -> Vec<V>) -> Graph {
        let outputs = body();
        Graph { nodes: RECORDING.take(), outputs }
    }

    pub fn operands(&self, value: V) -> Operands {
        self.nodes[value.id()].0.operands()
    }

    pub fn is_call(&self, value: V) -> bool {
        matches!(self.nodes[value.id()].0, Node::Call(..))
    }
}

impl Node {
    #[inline(never)]
    fn record(self, lane: Lane) -> V {
        RECORDING.with_borrow_mut(|nodes| {
            nodes.push((self, lane));
            V::new(nodes.len() - 1, lane)
        })
    }

    /// The values that this node reads.
    pub fn operands(&self) -> Operands {
        let operands: &[V] = match *self {
            Node::Load { .. } | Node::Constant(_) => &[],
            Node::Unary(_, a) | Node::ShiftLeft(a, _) | Node::ShiftRight(a, _) => &[a],
            Node::Convert(a) | Node::Reinterpret(a) => &[a],
            Node::Binary(_, a, b) => &[a, b],
            Node::MulAdd(a, b, c) | Node::Select { mask: a, yes: b, no: c } => &[a, b, c],
            Node::Call(_, ref arguments) => arguments,
            Node::Seldom { mask, rare, usual } => &[mask, rare, usual],
        };
        operands.iter().copied().collect()
    }
}
