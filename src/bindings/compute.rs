//! The calls that read or write elements. Each function's comment lists what JavaScript writes to its message.

use crate::code::{Decoded, decode};
use super::area::{message_address, reply};
use super::message::Message;
use super::status::{answer, done};
use crate::dtype::DType;
use crate::error::{Result, type_error};
use crate::format::options::{FLOAT_MODES, Options, SIGNS};
use crate::fusion::{self, Program};
use crate::kernels::checks::{self, Fraction};
use crate::kernels::indexing::{self, Bounds, Offsets, Pick, Update};
use crate::kernels::reduce::few::{self, Filter};
use crate::kernels::reduce::{Domain, Reduction};
use crate::kernels::{self, sequence};
use crate::layout::MAX_DIMS;
use crate::ops::TABLE;
use crate::plan::{self, Piece};
use arrayvec::ArrayVec;
use wasm_bindgen::prelude::*;

#[inline(always)]
unsafe fn with_program(call: impl for<'a> FnOnce(&mut Program<'a>, Message<'a>) -> Result<()>) -> i32 {
    done(Message::read(|mut message| {
        let mut program = Program::default();
        message.program(&mut program)?;
        call(&mut program, message)
    }))
}

/// Message: a program and its output.
#[wasm_bindgen]
pub unsafe fn evaluate() -> i32 {
    with_program(|program, mut message| fusion::evaluate(program, message.view()?))
}

/// Message: a program, a count of pieces, each piece's input, origin, shape and values, and the output.
#[wasm_bindgen(js_name = evaluateJoined)]
pub unsafe fn evaluate_joined() -> i32 {
    with_program(|program, mut message| {
        let count = message.word();
        let mut pieces = Vec::new();
        for _ in 0..count {
            pieces.push(Piece { input: message.word(), origin: message.list(), shape: message.list(), values: message.view()? });
        }
        plan::evaluate_joined(program, &pieces, message.view()?)
    })
}

/// Message: the part of the target that need not be copied.
#[wasm_bindgen(js_name = copyAround)]
pub unsafe fn copy_around(from: usize, to: usize, bytes: usize) -> i32 {
    done(Message::read(|mut message| {
        // SAFETY: the JavaScript runtime names two blocks of this size, and a view of the second.
        unsafe { plan::copy_around(from as _, to as _, bytes, message.view()?) };
        Ok(())
    }))
}

/// The quick path for one step on small arrays. Message: the addresses of its contiguous inputs and of its output,
/// which has `count > 0` elements. See [`fusion::single_step`] for the other arguments.
#[wasm_bindgen]
pub unsafe fn step(operation: u32, inputs: u32, count: usize) -> i32 {
    // SAFETY: the message is in the form of the kernel's arguments, and names padded arrays of these dtypes.
    done(fusion::single_step(operation, inputs).map(|entry| unsafe { entry(message_address() as _, count) }))
}

/// Message: a program, its layout and the output. `axes` has a bit for each axis to remove.
#[wasm_bindgen]
pub unsafe fn reduce(reduction: usize, axes: u32, ddof: f64) -> i32 {
    with_program(|program, mut message| {
        let (shape, strides) = message.layout();
        kernels::reduce::reduce(
            Reduction::from_code(reduction)?,
            program,
            Domain { shape, strides, axes },
            ddof,
            message.view()?,
        )
    })
}

/// Message: an array of 1 to [`few::MOST`] elements of `float32` or `float64`, and the address of the result.
#[wasm_bindgen(js_name = reduceFew)]
pub unsafe fn reduce_few(reduction: usize, filter: usize, ddof: f64) -> i32 {
    done(Message::read(|mut message| {
        let (input, out) = (message.view()?, message.word() as *mut u8);
        // SAFETY: the message is as described, and the result is of the reduction's type.
        unsafe { few::reduce(Reduction::from_code(reduction)?, Filter::from_code(filter)?, input, ddof, out) };
        Ok(())
    }))
}

/// Message: a program and the output.
#[wasm_bindgen]
pub unsafe fn scan(multiply: bool, axis: usize) -> i32 {
    with_program(|program, mut message| kernels::scan::scan(multiply, program, axis, message.view()?))
}

/// Message: both factors and the output. Gives 1 if the second factor is `float16` and known to be finite.
#[wasm_bindgen]
pub unsafe fn matmul(mut is_b_finite: bool) -> i32 {
    answer(Message::read(|mut message| {
        kernels::matmul::matmul(message.view()?, message.view()?, message.view()?, &mut is_b_finite)?;
        Ok(is_b_finite.into())
    }))
}

/// Message: the input and the output. `place` is a position in the last axis to partition at, or negative to sort.
#[wasm_bindgen]
pub unsafe fn sort(indices: bool, place: isize) -> i32 {
    done(Message::read(|mut message| kernels::sort::sort(message.view()?, indices, place.try_into().ok(), message.view()?)))
}

const BOUNDS: [Bounds; 3] = [Bounds::Raise, Bounds::Wrap, Bounds::Clip];

/// One for each axis, and as many 0-d masks again.
const MAX_PICKS: usize = 2 * MAX_DIMS + 1;

/// Reads the picks' broadcast shape and count, and each one's indices, axis, length and stride.
fn read_picks<'a>(message: &mut Message<'a>, element: DType) -> Decoded<(&'a [usize], ArrayVec<Pick<'a>, MAX_PICKS>)> {
    let (shape, mut picks) = (message.list(), ArrayVec::new());
    for _ in 0..message.count(MAX_PICKS)? { picks.push(Pick {
        indices: message.view()?,
        axis: message.word(),
        len: message.word(),
        stride: (message.word() as isize).wrapping_mul(element.size() as isize),
    }); }
    Ok((shape, picks))
}

/// Message: the unpicked axes of the source, the output and the picks.
#[wasm_bindgen]
pub unsafe fn gather(landing: usize, bounds: usize) -> i32 {
    done(Message::read(|mut message| {
        let (base, out) = (message.view()?, message.view()?);
        let (shape, picks) = read_picks(&mut message, base.dtype())?;
        let offsets = Offsets::borrowing(&picks, shape, decode("index mode", &BOUNDS, bounds)?)?;
        indexing::gather(base, landing, &offsets, out);
        Ok(())
    }))
}

/// Message: the unpicked axes of the target, the values, the shape that they broadcast to, and the picks. None of the
/// others may overlap the target.
#[wasm_bindgen]
pub unsafe fn scatter(landing: usize, bounds: usize, update: usize) -> i32 {
    done(Message::read(|mut message| {
        let (base, values, shape) = (message.view()?, message.view()?, message.list());
        let (picked, picks) = read_picks(&mut message, base.dtype())?;
        let offsets = Offsets::borrowing(&picks, picked, decode("index mode", &BOUNDS, bounds)?)?;
        let update = Update::from_code(update);
        indexing::scatter(base, landing, &offsets, update, values, shape)
    }))
}

/// Message: the mask and the output.
#[wasm_bindgen]
pub unsafe fn nonzero() -> i32 {
    done(Message::read(|mut message| indexing::nonzero(message.view()?, message.view()?)))
}

/// Message: the counts and the output.
#[wasm_bindgen(js_name = repeatPositions)]
pub unsafe fn repeat_positions() -> i32 {
    done(Message::read(|mut message| indexing::repeat_positions(message.view()?, message.view()?)))
}

/// Message: the output.
#[wasm_bindgen(js_name = fillFloats)]
pub unsafe fn fill_floats(start: f64, step: f64) -> i32 {
    done(Message::read(|mut message| sequence::fill_floats(start, step, message.view()?)))
}

/// Message: the output.
#[wasm_bindgen(js_name = fillIntegers)]
pub unsafe fn fill_integers(start: i64, step: i64) -> i32 {
    done(Message::read(|mut message| sequence::fill_integers(start, step, message.view()?)))
}

/// Message: the values.
#[wasm_bindgen(js_name = checkFit)]
pub unsafe fn check_fit(dtype: usize, truncate: bool) -> i32 {
    let fraction = if truncate { Fraction::Truncate } else { Fraction::Refuse };
    done(Message::read(|mut message| checks::check_fit(message.view()?, DType::from_code(dtype)?, fraction)))
}

fn reply_bounds(bounds: checks::Bounds) {
    reply(&bytemuck::cast::<_, [usize; 4]>(bounds), &[]);
}

/// Message: an array of integers or whole floats. Replies with the least and the greatest, as two floats.
#[wasm_bindgen]
pub unsafe fn bounds() -> i32 {
    done(Message::read(|mut message| checks::bounds(message.view()?)).map(reply_bounds))
}

/// Gives whether operands within these bounds are sure not to wrap in `dtype`. If so, replies with the result's bounds.
#[wasm_bindgen(js_name = cannotWrap)]
pub fn cannot_wrap(op: usize, dtype: usize, a_low: f64, a_high: f64, b_low: f64, b_high: f64) -> bool {
    let operands = [[a_low, a_high], [b_low, b_high]];
    let bounds = TABLE.get(op).and_then(|op| checks::bounds_without_wrapping(op, operands, DType::from_code(dtype).ok()?));
    bounds.map(reply_bounds).is_some()
}

/// Message: both operands and the output. Gives 1 if every result fits.
#[wasm_bindgen(js_name = computeExact)]
pub unsafe fn compute_exact(op: usize) -> i32 {
    let function = TABLE.get(op).and_then(|op| op.exact).ok_or_else(|| type_error!("operation {op} has no exact form"));
    answer(Message::read(|mut message| {
        checks::compute_exact(function?, [message.view()?, message.view()?], message.view()?).map(usize::from)
    }))
}

/// Message: the array, then the options that are not text, in the order of their fields.
#[wasm_bindgen]
pub unsafe fn format(nan: &str, infinity: &str, separator: &str) -> std::result::Result<String, JsValue> {
    Message::read(|mut message| {
        let view = message.view()?;
        let options = Options {
            precision: message.count(u8::MAX.into())?,
            threshold: message.word() as u64,
            edge_items: message.word(),
            line_width: message.word(),
            indent: message.word(),
            suppress: message.word() != 0,
            sign: SIGNS[message.count(SIGNS.len() - 1)?],
            float_mode: FLOAT_MODES[message.count(FLOAT_MODES.len() - 1)?],
            as_scalar: message.word() != 0,
            nan,
            infinity,
            separator,
        };
        Ok(crate::format::format(view, &options))
    })
}
