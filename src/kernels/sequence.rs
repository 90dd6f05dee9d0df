//! Evenly spaced values.

use super::number::Number;
use super::temporary::Temporary;
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Program, evaluate};
use crate::layout::View;
use crate::memory::Shared;

/// Writes `start + i * step` to a dense, one-dimensional `out`, computing in `float64`.
pub fn fill_floats(start: f64, step: f64, out: View) -> Result<()> {
    fill(DType::F64, out, |i| start + f64::from(i) * step)
}

/// The same in 64-bit integers, which wrap.
pub fn fill_integers(start: i64, step: i64, out: View) -> Result<()> {
    match out.dtype() {
        DType::I32 => fill(DType::I32, out, |i| (start as i32).plus(i.times(step as i32))),
        DType::U64 => fill(DType::U64, out, |i| start.plus(step.times(i.into()))),
        _ => fill(DType::I64, out, |i| start.plus(step.times(i.into()))),
    }
}

/// `T` is the Rust type of `dtype`.
fn fill<T: Number>(dtype: DType, out: View, value: impl Fn(i32) -> T) -> Result<()> {
    let staging = (out.dtype() != dtype).then(|| Temporary::new(dtype, out.shape())).transpose()?;
    let target = staging.as_ref().map_or(out, Temporary::view);
    // SAFETY: the target is dense, with elements of type `T` (invariant 1).
    let elements = unsafe { Shared(target.data().cast::<T>()).slice(0, target.dense_size().unwrap_or(0)) };
    elements.iter_mut().zip(0..).for_each(|(element, i)| *element = value(i));
    if staging.is_some() { evaluate(&mut Program::of(target), out) } else { Ok(()) }
}
