//! Shaders with one thread of work for each element: programs, gathers and scatters.

use super::{Operand, Shader};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::Program;
use crate::kernels::indexing::Update;
use crate::layout::{Plan, checked_size};

pub fn evaluate(program: &mut Program, literals: &[f64], out: Operand) -> Result<Shader> {
    let mut shader = Shader::new(literals);
    let value = shader.value_of(program.cast(out.view.dtype()))?;
    let (target, mut views) = (shader.bind(out.buffer, Some("u32")), program.inputs.clone());
    views.push(out.view);
    let places = shader.locate(&Plan::in_order(out.view.shape(), &views), &views);
    Ok(shader.for_each(checked_size(out.view.shape())?, &format!("{places}{target}[at{}] = {value};", views.len() - 1)))
}

/// Sets the one word of buffer 0 to that of buffer 1 times `scale`, with the bits of buffer 2 if there are `two`.
pub fn merge_flags(scale: usize, two: bool) -> Shader {
    let mut shader = Shader::new(&[]);
    let (out, first, scale) = (shader.bind(0, Some("u32")), shader.bind(1, None), shader.parameter(scale));
    let second = if two { format!("{}[0]", shader.bind(2, None)) } else { "0u".into() };
    shader.for_each(1, &format!("{out}[0] = ({first}[0] * {scale}) | {second};"))
}

/// The indexed array, the offsets into it and the values, all laid out with the shape of what is picked.
pub type Picked<'a> = [Operand<'a>; 3];

/// Runs `body` with `place` in the indexed array and `at2` in the values.
fn each_picked(mut shader: Shader, picked: Picked, body: &str) -> Result<Shader> {
    let views = picked.map(|operand| operand.view);
    let offsets = shader.bind(picked[1].buffer, None);
    let places = shader.locate(&Plan::in_order(views[0].shape(), &views), &views);
    Ok(shader.for_each(checked_size(views[0].shape())?, &format!("{places}let place = at0 + {offsets}[at1];\n{body}")))
}

pub fn gather(picked: Picked) -> Result<Shader> {
    let mut shader = Shader::new(&[]);
    let (base, out) = (shader.bind(picked[0].buffer, None), shader.bind(picked[2].buffer, Some("u32")));
    each_picked(shader, picked, &format!("{out}[at2] = {base}[place];"))
}

/// Threads run in no order, so `Set` takes two passes to let the last of a repeated index win: the first notes in
/// `winners`, which is zeroed and as long as the indexed buffer, who that is.
pub fn set(picked: Picked, winners: usize) -> Result<[Shader; 2]> {
    let (mut first, mut second) = (Shader::new(&[]), Shader::new(&[]));
    let noting = format!("atomicMax(&{}[place], i);", first.bind(winners, Some("atomic<u32>")));
    let (noted, values) = (second.bind(winners, None), second.bind(picked[2].buffer, None));
    let base = second.bind(picked[0].buffer, Some("u32"));
    let writing = format!("if ({noted}[place] == i) {{ {base}[place] = {values}[at2]; }}");
    Ok([each_picked(first, picked, &noting)?, each_picked(second, picked, &writing)?])
}

/// For any update but `Set`, on 32-bit dtypes and `bool`.
pub fn accumulate(picked: Picked, update: Update) -> Result<Shader> {
    let mut shader = Shader::new(&[]);
    let (base, values) = (shader.bind(picked[0].buffer, Some("atomic<u32>")), shader.bind(picked[2].buffer, None));
    let combined = match (update, picked[0].view.dtype()) {
        (Update::Add, DType::F32) => "B(F(old) + F(value))",
        (Update::Add, DType::Bool) => "old | value",
        (Update::Add, _) => "old + value",
        (Update::Min, DType::F32) => "select(old, value, less(value, old) | is_nan(value))",
        (_, DType::F32) => "select(old, value, less(old, value) | is_nan(value))",
        (Update::Min, DType::I32) => "U(min(I(old), I(value)))",
        (_, DType::I32) => "U(max(I(old), I(value)))",
        (Update::Min, _) => "min(old, value)",
        _ => "max(old, value)",
    };
    // WGSL has no float atomics, so the update is tried until nobody else has got in between.
    let body = format!(
        "let value = {values}[at2];
var old = atomicLoad(&{base}[place]);
loop {{
let swap = atomicCompareExchangeWeak(&{base}[place], old, {combined});
if (swap.exchanged) {{ break; }}
old = swap.old_value;
}}"
    );
    each_picked(shader, picked, &body)
}
