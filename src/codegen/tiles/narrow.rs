//! Reads 1-byte and 2-byte weights as `float32`, inside a tile's loop.
//!
//! An exact conversion would cost more than the product. So each uses the fewest instructions that give the weight
//! times a power of two, and the caller corrects for that factor.

use crate::codegen::assembler::{Assembler, Local};
use std::array;

#[derive(Clone, Copy, PartialEq)]
pub enum Narrow {
    /// Only for finite weights. A subnormal one is read as a subnormal `float32`, which some processors are slow with.
    Float16,
    BFloat16,
    Int8,
    Uint8,
}

impl Narrow {
    pub fn size(self) -> usize {
        if matches!(self, Self::Int8 | Self::Uint8) { 1 } else { 2 }
    }

    /// A weight is read as its value times two to this power.
    pub fn exponent(self) -> i32 {
        match self {
            Self::Float16 => -112,
            Self::Int8 => 24,
            _ => 0,
        }
    }
}

pub(super) struct Reader {
    narrow: Option<Narrow>,
    /// What the conversion needs, made before the loop so that it stays in a register.
    constant: Local,
}

impl Reader {
    pub fn new(assembler: &mut Assembler, narrow: Option<Narrow>) -> Self {
        // An index past the end gives zero.
        let to_byte = |place: usize| array::from_fn(|byte| if byte % 4 == place { byte as u8 / 4 } else { 128 });
        let constant = match narrow {
            Some(Narrow::Int8) => to_byte(3),
            Some(Narrow::Uint8) => to_byte(0),
            Some(Narrow::Float16) => array::from_fn(|byte| 0x8fff_u16.to_le_bytes()[byte % 2]),
            _ => [0; 16],
        };
        assembler.code().v128_const(i128::from_le_bytes(constant));
        Self { narrow, constant: assembler.keep_vector() }
    }

    /// Gives vector number `vector` of the elements at `pointer`, and the next as well if they come in pairs.
    pub fn read(&self, assembler: &mut Assembler, pointer: Local, vector: usize) -> Vec<Local> {
        let Some(narrow) = self.narrow else { return vec![assembler.loaded(pointer, 16 * vector, 16)] };
        if narrow.size() == 1 {
            assembler.load(pointer, 4 * vector, 4);
            assembler.get(self.constant).code().i8x16_swizzle().f32x4_convert_i32x4_s();
            return vec![assembler.keep_vector()];
        }
        let halves = assembler.loaded(pointer, 8 * vector, 16);
        let [low, high] = match narrow {
            Narrow::Float16 => {
                // The halves of the `float32` with the same sign, exponent and fraction bits.
                assembler.get(halves).code().i32_const(13).i16x8_shl();
                let low = assembler.keep_vector();
                assembler.get(halves).code().i32_const(3).i16x8_shr_s().local_get(self.constant).v128_and();
                [low, assembler.keep_vector()]
            }
            _ => [self.constant, halves],
        };
        let interleave = |first: usize| {
            let source = |byte: usize| (first + byte / 4 * 2 + byte % 2 + 16 * (byte / 2 % 2)) as u8;
            assembler.get(low).get(high).code().i8x16_shuffle(array::from_fn(source));
            assembler.keep_vector()
        };
        [0, 8].map(interleave).into()
    }
}
