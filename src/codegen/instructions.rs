//! The SIMD128 instructions for each arithmetic step. Operands are on the stack unless they are named.

use super::assembler::{Assembler, Local, at};
use crate::ir::{Binary, Class, Lane, Unary};
use wasm_encoder::InstructionSink;

/// Emits the instruction listed for `lane`: floats of 4 and 8 bytes, or integers of 1, 2, 4 and 8.
macro_rules! by_width {
    ($code:expr, $lane:expr, $f32:ident $f64:ident) => {
        if $lane.bytes == 4 { $code.$f32() } else { $code.$f64() }
    };
    ($code:expr, $lane:expr, $i8:ident $i16:ident $i32:ident $i64:ident) => {
        match $lane.bytes {
            1 => $code.$i8(),
            2 => $code.$i16(),
            4 => $code.$i32(),
            _ => $code.$i64(),
        }
    };
}

pub(super) use by_width;

fn float_binary(code: &mut InstructionSink, op: Binary, lane: Lane) {
    match op {
        Binary::Add => by_width!(code, lane, f32x4_add f64x2_add),
        Binary::Sub => by_width!(code, lane, f32x4_sub f64x2_sub),
        Binary::Mul => by_width!(code, lane, f32x4_mul f64x2_mul),
        Binary::Min => by_width!(code, lane, f32x4_pmin f64x2_pmin),
        Binary::Max => by_width!(code, lane, f32x4_pmax f64x2_pmax),
        Binary::Eq => by_width!(code, lane, f32x4_eq f64x2_eq),
        Binary::Ne => by_width!(code, lane, f32x4_ne f64x2_ne),
        Binary::Lt => by_width!(code, lane, f32x4_lt f64x2_lt),
        Binary::Le => by_width!(code, lane, f32x4_le f64x2_le),
        _ => by_width!(code, lane, f32x4_div f64x2_div),
    };
}

/// `Assembler::binary` handles the cases that have no instruction, so their entries here are only placeholders.
fn integer_binary(code: &mut InstructionSink, op: Binary, lane: Lane) {
    match (op, lane.class == Class::Signed) {
        (Binary::Add, _) => by_width!(code, lane, i8x16_add i16x8_add i32x4_add i64x2_add),
        (Binary::Sub, _) => by_width!(code, lane, i8x16_sub i16x8_sub i32x4_sub i64x2_sub),
        (Binary::Mul, _) => by_width!(code, lane, unreachable i16x8_mul i32x4_mul i64x2_mul),
        (Binary::Min, true) => by_width!(code, lane, i8x16_min_s i16x8_min_s i32x4_min_s unreachable),
        (Binary::Min, false) => by_width!(code, lane, i8x16_min_u i16x8_min_u i32x4_min_u unreachable),
        (Binary::Max, true) => by_width!(code, lane, i8x16_max_s i16x8_max_s i32x4_max_s unreachable),
        (Binary::Max, false) => by_width!(code, lane, i8x16_max_u i16x8_max_u i32x4_max_u unreachable),
        (Binary::Lt, true) => by_width!(code, lane, i8x16_lt_s i16x8_lt_s i32x4_lt_s i64x2_lt_s),
        (Binary::Lt, false) => by_width!(code, lane, i8x16_lt_u i16x8_lt_u i32x4_lt_u unreachable),
        (Binary::Le, true) => by_width!(code, lane, i8x16_le_s i16x8_le_s i32x4_le_s i64x2_le_s),
        (Binary::Le, false) => by_width!(code, lane, i8x16_le_u i16x8_le_u i32x4_le_u unreachable),
        (Binary::Eq, _) => by_width!(code, lane, i8x16_eq i16x8_eq i32x4_eq i64x2_eq),
        _ => by_width!(code, lane, i8x16_ne i16x8_ne i32x4_ne i64x2_ne),
    };
}

impl Lane {
    /// The float that values of this type are divided as.
    pub(super) fn for_division(self) -> Lane {
        match self {
            Lane { class: Class::Float, .. } => self,
            Lane { bytes: 4, .. } => Lane::F64,
            _ => Lane::F32,
        }
    }
}

impl Assembler {
    #[inline(never)]
    pub fn constant(&mut self, bits: u64, lane: Lane) -> &mut Self {
        let element = u128::from(bits & (u64::MAX >> (64 - lane.bits())));
        let lanes = (0..128).step_by(lane.bits() as usize);
        self.code().v128_const(lanes.fold(0, |vector, position| vector | element << position) as i128);
        self
    }

    /// Repeats the `bytes` bytes at `offset` from `pointer` across a vector.
    pub fn load(&mut self, pointer: Local, offset: usize, bytes: usize) {
        let mut code = self.get(pointer).code();
        match bytes {
            1 => code.v128_load8_splat(at(offset)),
            2 => code.v128_load16_splat(at(offset)),
            4 => code.v128_load32_splat(at(offset)),
            8 => code.v128_load64_splat(at(offset)),
            _ => code.v128_load(at(offset)),
        };
    }

    /// Writes the low `bytes` bytes of `value`.
    pub fn store(&mut self, pointer: Local, offset: usize, value: Local, bytes: usize) {
        let mut code = self.get(pointer).get(value).code();
        match bytes {
            1 => code.v128_store8_lane(at(offset), 0),
            2 => code.v128_store16_lane(at(offset), 0),
            4 => code.v128_store32_lane(at(offset), 0),
            8 => code.v128_store64_lane(at(offset), 0),
            12 => code.v128_store64_lane(at(offset), 0).local_get(pointer).local_get(value),
            _ => code.v128_store(at(offset)),
        };
        if bytes == 12 {
            code.v128_store32_lane(at(offset + 8), 2);
        }
    }

    pub fn unary(&mut self, op: Unary, lane: Lane) {
        let mut code = self.code();
        match (op, lane.class) {
            (Unary::Not, _) => code.v128_not(),
            (Unary::Neg, Class::Float) => by_width!(code, lane, f32x4_neg f64x2_neg),
            (Unary::Neg, _) => by_width!(code, lane, i8x16_neg i16x8_neg i32x4_neg i64x2_neg),
            (Unary::Abs, Class::Float) => by_width!(code, lane, f32x4_abs f64x2_abs),
            (Unary::Abs, Class::Signed) => by_width!(code, lane, i8x16_abs i16x8_abs i32x4_abs i64x2_abs),
            (Unary::Abs, _) => return,
            (Unary::Sqrt, _) => by_width!(code, lane, f32x4_sqrt f64x2_sqrt),
            (Unary::Floor, _) => by_width!(code, lane, f32x4_floor f64x2_floor),
            (Unary::Ceil, _) => by_width!(code, lane, f32x4_ceil f64x2_ceil),
            (Unary::Trunc, _) => by_width!(code, lane, f32x4_trunc f64x2_trunc),
            (Unary::Nearest, _) => by_width!(code, lane, f32x4_nearest f64x2_nearest),
        };
    }

    pub fn binary(&mut self, op: Binary, lane: Lane, a: Local, b: Local) {
        match (op, lane) {
            (Binary::And, _) => _ = self.get(a).get(b).code().v128_and(),
            (Binary::Or, _) => _ = self.get(a).get(b).code().v128_or(),
            (Binary::Xor, _) => _ = self.get(a).get(b).code().v128_xor(),
            (_, Lane { class: Class::Float, .. }) => float_binary(&mut self.get(a).get(b).code(), op, lane),
            (Binary::Div, _) => {
                // Wasm has no SIMD integer division, but a float quotient is close enough to truncate.
                let float = lane.for_division();
                let [x, y] = [a, b].map(|operand| {
                    self.convert(operand, lane, float);
                    self.keep_vector()
                });
                self.binary(op, float, x, y);
                let quotient = self.keep_vector();
                self.convert(quotient, float, lane);
            }
            (Binary::Mul, Lane { bytes: 1, .. }) => self.multiply_bytes(a, b),
            (Binary::Min | Binary::Max, Lane { bytes: 8, .. }) => {
                let (low, high) = if op == Binary::Min { (b, a) } else { (a, b) };
                self.get(b).get(a).binary(Binary::Lt, lane, low, high);
                self.select();
            }
            (Binary::Lt | Binary::Le, Lane::U64) => {
                // Flipping the top bits turns unsigned order into signed order.
                for operand in [a, b] {
                    self.get(operand).constant(1 << 63, lane).code().v128_xor();
                }
                integer_binary(&mut self.code(), op, lane.with(Class::Signed));
            }
            _ => integer_binary(&mut self.get(a).get(b).code(), op, lane),
        }
    }

    /// Multiplies the even bytes and the odd bytes as 16-bit lanes.
    fn multiply_bytes(&mut self, a: Local, b: Local) {
        self.get(a).get(b).code().i16x8_mul();
        self.constant(0x00ff, Lane::U16).code().v128_and();
        self.get(a).code().i32_const(8).i16x8_shr_u();
        self.get(b).constant(0xff00, Lane::U16).code().v128_and().i16x8_mul().v128_or();
    }

    pub fn shift_left(&mut self, lane: Lane, count: u32) {
        by_width!(self.code().i32_const(count as i32), lane, i8x16_shl i16x8_shl i32x4_shl i64x2_shl);
    }

    pub fn shift_right(&mut self, lane: Lane, count: u32) {
        let mut code = self.code();
        code.i32_const(count as i32);
        match lane.class {
            Class::Signed => by_width!(code, lane, i8x16_shr_s i16x8_shr_s i32x4_shr_s i64x2_shr_s),
            _ => by_width!(code, lane, i8x16_shr_u i16x8_shr_u i32x4_shr_u i64x2_shr_u),
        };
    }

    pub fn mul_add(&mut self, lane: Lane, a: Local, b: Local, c: Local) {
        if self.target.relaxed && lane.class == Class::Float {
            let mut code = self.get(a).get(b).get(c).code();
            by_width!(code, lane, f32x4_relaxed_madd f64x2_relaxed_madd);
        } else {
            self.binary(Binary::Mul, lane, a, b);
            let product = self.keep_vector();
            self.binary(Binary::Add, lane, product, c);
        }
    }

    /// Takes the two choices and then the mask. Masks are all ones or all zeros, so the relaxed form is exact.
    pub fn select(&mut self) {
        let relaxed = self.target.relaxed;
        let mut code = self.code();
        if relaxed {
            code.i8x16_relaxed_laneselect()
        } else {
            code.v128_bitselect()
        };
    }
}
