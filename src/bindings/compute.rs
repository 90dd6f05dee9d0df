//! The calls that touch elements. Each function's comment gives its message.

use super::message::Message;
use super::{answer, done, types};
use crate::dtype::DType;
use crate::error::{Result, type_error};
use crate::fusion::{self, Program};
use crate::kernels::checks::{self, Fraction};
use crate::kernels::indexing::{self, Bounds, Offsets, Pick, Update};
use crate::kernels::reduce::Domain;
use crate::kernels::{self, sequence};
use crate::layout::{MAX_DIMS, View};
use crate::ops::{TABLE, exact};
use arrayvec::ArrayVec;
use wasm_bindgen::prelude::*;

#[inline(always)]
fn with_program(call: impl for<'a> FnOnce(&mut Program<'a>, Message<'a>) -> Result<()>) -> i32 {
    done(Message::read(|mut message| {
        let mut program = Program::default();
        message.program(&mut program);
        call(&mut program, message)
    }))
}

/// A program and its output.
#[wasm_bindgen]
pub fn evaluate() -> i32 {
    with_program(|program, mut message| fusion::evaluate(program, message.view()))
}

/// A program, its layout and the output. `axes` has a bit for each axis to remove.
#[wasm_bindgen]
pub fn reduce(reduction: usize, axes: u32, ddof: f64) -> i32 {
    with_program(|program, mut message| {
        let (shape, strides) = message.layout();
        kernels::reduce::reduce(
            types::reduction(reduction),
            program,
            Domain { shape, strides, axes },
            ddof,
            message.view(),
        )
    })
}

/// A program and the output.
#[wasm_bindgen]
pub fn scan(multiply: bool, axis: usize) -> i32 {
    with_program(|program, mut message| kernels::scan::scan(multiply, program, axis, message.view()))
}

/// Both factors and the output.
#[wasm_bindgen]
pub fn matmul() -> i32 {
    done(Message::read(|mut message| kernels::matmul::matmul(message.view(), message.view(), message.view())))
}

/// The input and the output.
#[wasm_bindgen]
pub fn sort(indices: bool) -> i32 {
    done(Message::read(|mut message| kernels::sort::sort(message.view(), indices, message.view())))
}

/// Reads the picks' broadcast shape and count, and each one's indices, axis, length and stride.
fn read_offsets(message: &mut Message, element: DType, bounds: Bounds) -> Result<Offsets> {
    let (shape, count) = (message.list(), message.word());
    let pick = |_| Pick {
        indices: message.view(),
        axis: message.word(),
        len: message.word(),
        stride: (message.word() as isize).wrapping_mul(element.size() as isize),
    };
    Offsets::new(&(0..count.min(2 * MAX_DIMS)).map(pick).collect::<ArrayVec<_, { 2 * MAX_DIMS }>>(), shape, bounds)
}

/// The unpicked axes of the source, the output and the picks.
#[wasm_bindgen]
pub fn gather(landing: usize, bounds: usize) -> i32 {
    done(Message::read(|mut message| {
        let (base, out) = (message.view(), message.view());
        let offsets =
            read_offsets(&mut message, base.dtype(), [Bounds::Raise, Bounds::Wrap, Bounds::Clip][bounds % 3])?;
        indexing::gather(base, landing, &offsets, out);
        Ok(())
    }))
}

/// The unpicked axes of the target, the values, the shape they broadcast to and the picks.
#[wasm_bindgen]
pub fn scatter(landing: usize, update: usize) -> i32 {
    done(Message::read(|mut message| {
        let (base, values, shape) = (message.view(), message.view(), message.list());
        let offsets = read_offsets(&mut message, base.dtype(), Bounds::Raise)?;
        let update = [Update::Set, Update::Add, Update::Min, Update::Max][update % 4];
        indexing::scatter(base, landing, &offsets, update, values, shape)
    }))
}

/// The mask and the output.
#[wasm_bindgen]
pub fn nonzero() -> i32 {
    done(Message::read(|mut message| indexing::nonzero(message.view(), message.view())))
}

/// The counts and the output.
#[wasm_bindgen(js_name = repeatPositions)]
pub fn repeat_positions() -> i32 {
    done(Message::read(|mut message| indexing::repeat_positions(message.view(), message.view())))
}

/// The output.
#[wasm_bindgen(js_name = fillFloats)]
pub fn fill_floats(start: f64, step: f64) -> i32 {
    done(Message::read(|mut message| sequence::fill_floats(start, step, message.view())))
}

/// The output.
#[wasm_bindgen(js_name = fillIntegers)]
pub fn fill_integers(start: i64, step: i64) -> i32 {
    done(Message::read(|mut message| sequence::fill_integers(start, step, message.view())))
}

/// The values.
#[wasm_bindgen(js_name = checkFit)]
pub fn check_fit(dtype: usize, truncate: bool) -> i32 {
    let fraction = if truncate { Fraction::Truncate } else { Fraction::Refuse };
    done(Message::read(|mut message| checks::check_fit(message.view(), DType::from_code(dtype), fraction)))
}

fn with_exact(
    op: usize,
    call: impl for<'a> FnOnce(exact::Function, [View<'a>; 2], Message<'a>) -> Result<usize>,
) -> i32 {
    let function = TABLE.get(op).and_then(|op| op.exact).ok_or_else(|| type_error!("operation {op} has no exact form"));
    answer(Message::read(|mut message| call(function?, [message.view(), message.view()], message)))
}

/// Both operands. Gives 1 if the operation is sure not to wrap in `dtype`.
#[wasm_bindgen(js_name = cannotWrap)]
pub fn cannot_wrap(op: usize, dtype: usize) -> i32 {
    with_exact(op, |function, operands, _| {
        checks::cannot_wrap(function, operands, DType::from_code(dtype)).map(usize::from)
    })
}

/// Both operands and the output.
#[wasm_bindgen(js_name = computeExact)]
pub fn compute_exact(op: usize) -> i32 {
    with_exact(op, |function, operands, mut message| {
        checks::compute_exact(function, operands, message.view()).map(|()| 0)
    })
}

/// The array.
#[wasm_bindgen]
pub fn format() -> String {
    Message::read(|mut message| crate::format::format(message.view()))
}
