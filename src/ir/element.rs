//! A value of any dtype, and the casts between dtypes.

use super::{C, Class, Lane, Node, Part, V, half};
use crate::dtype::DType::{self, *};
use crate::dtype::Family;

/// A `bool` is held as a mask, and a 16-bit float as its bits. Only a complex element's `im` means anything.
#[derive(Clone, Copy)]
pub struct Element {
    dtype: DType,
    parts: C,
}

/// How one real part of a dtype lies in memory.
fn stored_lane(dtype: DType) -> Lane {
    let class = match dtype.real() {
        F32 | F64 => Class::Float,
        signed if signed.is_signed_integer() => Class::Signed,
        _ => Class::Unsigned,
    };
    Lane { class, bytes: dtype.real().size() as u8 }
}

impl Element {
    pub fn new(dtype: DType, value: V) -> Self {
        Self::complex(dtype, C::new(value, value))
    }

    pub fn complex(dtype: DType, parts: C) -> Self {
        Self { dtype, parts }
    }

    /// The element whose parts, as they lie in memory, are the nodes that `node` gives.
    fn of(dtype: DType, node: &dyn Fn(Part) -> Node) -> Self {
        let part = |part| node(part).record(stored_lane(dtype));
        match dtype.family() {
            Family::Complex => Self::complex(dtype, C::new(part(Part::Real), part(Part::Imaginary))),
            Family::Bool => Self::new(dtype, part(Part::Whole).ne(0)),
            _ => Self::new(dtype, part(Part::Whole)),
        }
    }

    pub fn load(input: usize, dtype: DType) -> Self {
        Self::of(dtype, &|part| Node::Load { input, part })
    }

    /// The element at `index` in a table of them.
    pub fn entry(input: usize, dtype: DType, index: u32) -> Self {
        let entry = |part| if part == Part::Whole { index } else { 2 * index + u32::from(part == Part::Imaginary) };
        Self::of(dtype, &|part| Node::Load { input, part: Part::Entry(entry(part)) })
    }

    /// The element whose bytes are the first of `bits`.
    pub fn constant(dtype: DType, bits: u128) -> Self {
        let width = stored_lane(dtype).bits();
        Self::of(dtype, &|part| Node::Constant((if part == Part::Imaginary { bits >> width } else { bits }) as u64))
    }

    /// What to write to memory.
    pub fn stored(self) -> Vec<V> {
        match self.dtype.family() {
            Family::Complex => vec![self.parts.re, self.parts.im],
            Family::Bool => vec![self.cast(U8).value()],
            _ => vec![self.value()],
        }
    }

    pub fn dtype(self) -> DType {
        self.dtype
    }

    pub fn value(self) -> V {
        self.parts.re
    }

    pub fn parts(self) -> C {
        self.parts
    }

    /// This element, but `replacement`, of the same dtype, where `mask` is set.
    pub fn unless(self, mask: V, replacement: Element) -> Self {
        match self.dtype.family() {
            Family::Complex => Self::complex(self.dtype, self.parts.unless(mask, replacement.parts)),
            _ => Self::new(self.dtype, self.value().unless(mask, replacement.value())),
        }
    }

    /// `astype`: floats truncate and saturate, integers wrap, and an imaginary part is dropped.
    pub fn cast(self, to: DType) -> Self {
        let (value, lane) = (self.value(), stored_lane(to));
        let result = match (self.dtype, to) {
            (from, _) if from == to => return self,
            (F16, _) => return Self::new(F32, half::from_f16(value)).cast(to),
            (BF16, _) => return Self::new(F32, half::from_bf16(value)).cast(to),
            (C64 | C128, C64 | C128) => return Self::complex(to, self.parts.map(|part| part.convert(lane))),
            (C64 | C128, Bool) => !self.parts.is_zero(),
            (C64 | C128, _) => return Self::new(self.dtype.real(), value).cast(to),
            (_, C64 | C128) => return Self::complex(to, C::real(self.cast(to.real()).value())),
            (_, Bool) => value.ne(0),
            (_, F16) => half::to_f16(self.for_half()),
            (_, BF16) => half::to_bf16(self.for_half()),
            (Bool, _) => {
                let ones = value.convert(lane.with(Class::Mask)).reinterpret(lane.class);
                ones & 1
            }
            _ => value.convert(lane),
        };
        Self::new(to, result)
    }

    /// An `f32` that rounds to 16 bits as this element would.
    fn for_half(self) -> V {
        if self.dtype == F32 || self.dtype.size() < 4 {
            self.cast(F32).value()
        } else {
            half::narrow_to_odd(self.cast(F64).value())
        }
    }
}
