//! The functions by which a shader reads and writes elements of any dtype.
//!
//! In a shader an element is a `u32`, which is sign-extended if it is a signed integer, or for `complex64` two of them.

use super::Shader;
use crate::dtype::DType;
use crate::layout::View;
use std::fmt::Display;

/// A view of the call's buffer number `buffer`.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub buffer: usize,
    pub view: View<'a>,
}

/// A word of one of the call's buffers, which a shader sets to report a fault.
#[derive(Clone, Copy)]
pub struct Flag {
    pub buffer: usize,
    pub slot: usize,
}

/// The offset of a view's first element, in elements.
pub(super) fn start_of(view: View) -> usize {
    view.data() as usize / view.dtype().size()
}

pub(super) fn bits_of(dtype: DType) -> &'static str {
    if dtype.size() == 8 { "vec2u" } else { "u32" }
}

impl Shader {
    /// Declares `name(at)`, which gives an element.
    pub(super) fn reader(&mut self, name: impl Display, Operand { buffer, view }: Operand) -> &mut Self {
        let (bits, width) = (bits_of(view.dtype()), 8 * view.dtype().size());
        self.bind(format_args!("{name}_words"), buffer, bits, false);
        if width >= 32 {
            return self.declare(format_args!("fn {name}(at: u32) -> {bits} {{ return {name}_words[at]; }}"));
        }
        let word = if view.dtype().is_signed_integer() { "i32" } else { "u32" };
        self.declare(format_args!(
            "fn {name}(at: u32) -> u32 {{ \
            return bitcast<u32>(extractBits(bitcast<{word}>({name}_words[at / {}u]), at * {width}u % 32u, {width}u)); }}",
            32 / width
        ))
    }

    /// Declares `name(at, bits)`, which writes an element. `is_in_order` says that `for_each` writes the view in C order.
    pub(super) fn writer(&mut self, name: impl Display, operand: Operand, is_in_order: bool) -> &mut Self {
        let Operand { buffer, view } = operand;
        let (bits, width) = (bits_of(view.dtype()), 8 * view.dtype().size());
        if width >= 32 {
            self.bind(format_args!("{name}_words"), buffer, bits, true);
            return self.declare(format_args!("fn {name}(at: u32, bits: {bits}) {{ {name}_words[at] = bits; }}"));
        }
        let owns_words = is_in_order && view.contiguous_size().is_some() && (view.data() as usize).is_multiple_of(4);
        self.owns_words |= owns_words;
        let change = if owns_words {
            "*word = (*word & ~mask) | (own & mask);"
        } else {
            // Other threads write the rest of the word.
            "atomicAnd(word, ~mask); atomicOr(word, own & mask);"
        };
        self.bind(format_args!("{name}_words"), buffer, if owns_words { "u32" } else { "atomic<u32>" }, true);
        self.declare(format_args!(
            "fn {name}(at: u32, bits: u32) {{ let word = &{name}_words[at / {}u]; let shift = at * {width}u % 32u; \
            let mask = {}u << shift; let own = bits << shift; {change} }}",
            32 / width,
            (1 << width) - 1
        ))
    }

    /// Declares `report()`.
    pub(super) fn reporter(&mut self, Flag { buffer, slot }: Flag) -> &mut Self {
        self.bind("flags", buffer, "atomic<u32>", true).set("slot", slot);
        self.declare("fn report() { atomicStore(&flags[p.slot], 1u); }")
    }

    /// Brings in shaders/order.wgsl.
    pub(super) fn ordering(&mut self, dtype: DType) -> &mut Self {
        self.include(files!["order"]).flag("IS_FLOAT", dtype.is_inexact()).flag("IS_SIGNED", dtype.is_signed_integer())
    }
}
