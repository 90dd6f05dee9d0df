//! Shaders with one visit for each element: programs, checks, gathers, scatters and random numbers.

use super::shader::ACCESS_WORK;
use super::{Flag, Operand, Shader, Source, Temporaries};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::Program;
use crate::kernels::indexing::Update;
use crate::layout::{View, checked_size};
use crate::ops::id;

/// Threads may all be after one element, and then each update waits for memory.
const CONTENDED_WORK: f64 = 64.0 * ACCESS_WORK;

/// Ends a shader that computes `source` for each element of `shape`.
fn each_value(mut shader: Shader, source: &Source, others: &[View], shape: &[usize], work: f64) -> Result<Shader> {
    shader.source(source, others, (shape, 0..shape.len()))?;
    Ok(shader.for_each(checked_size(shape)?, work + source.work()))
}

pub fn evaluate(mut source: Source, out: Operand) -> Result<Shader> {
    source.program.cast(out.view.dtype());
    let mut shader = Shader::new(files!["evaluate"]);
    shader.writer("put", out, true);
    each_value(shader, &source, &[out.view], out.view.shape(), 0.0)
}

/// Sets `flag` if `mask` is true anywhere in `shape`.
pub fn check(mask: &Source, shape: &[usize], flag: Flag) -> Result<Shader> {
    let mut shader = Shader::new(files!["check"]);
    shader.reporter(flag);
    each_value(shader, mask, &[], shape, 0.0)
}

/// All three arrays are laid out with the shape of what is picked.
pub struct Picked<'a> {
    /// From each place of `base`, in elements. The least `int32` stands for a bad index, and sets `flag`.
    pub offsets: Source<'a>,
    pub base: Operand<'a>,
    /// What is written to `base`, or read from it.
    pub values: Operand<'a>,
    pub flag: Flag,
}

impl Picked<'_> {
    fn each(&self, mut shader: Shader, work: f64) -> Result<Shader> {
        shader.reporter(self.flag);
        each_value(shader, &self.offsets, &[self.base.view, self.values.view], self.base.view.shape(), work)
    }

    pub fn gather(&self) -> Result<Shader> {
        let mut shader = Shader::new(files!["gather"]);
        shader.reader("base", self.base).writer("put", self.values, true);
        self.each(shader, 4.0 * ACCESS_WORK)
    }

    /// The buffer of `base` holds `elements`. Only `Set` takes complex numbers.
    pub fn scatter(&self, update: Update, elements: usize, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let op = match update {
            Update::Set => return self.set(temporary(4 * elements as u64)?),
            Update::Add => const { id("add") },
            Update::Min => const { id("minimum") },
            Update::Max => const { id("maximum") },
            Update::Combine(operation) => operation as u8,
        };
        let dtype = self.base.view.dtype();
        let mut program = Program::of(self.base.view);
        let term = program.add_input(self.values.view);
        program.then(op, Some(term), if dtype == DType::Bool { DType::I32 } else { dtype.working() }, dtype);

        let mut shader = Shader::new(files!["accumulate"]);
        shader.function("combined", &program, &[])?.reader("given", self.values);
        shader.bind("words", self.base.buffer, "atomic<u32>", true).constant("BITS", 8 * dtype.size());
        shader.flag("IS_SIGNED", dtype.is_signed_integer());
        shader.flag("ADDS_WORDS", matches!((update, dtype), (Update::Add, DType::I32 | DType::U32)));
        Ok(vec![self.each(shader, CONTENDED_WORK)?])
    }

    fn set(&self, winners: usize) -> Result<Vec<Shader>> {
        let round = |round: usize| {
            let mut shader = Shader::new(files!["set"]);
            shader.reader("given", self.values).writer("put", self.base, false);
            shader.bind("winners", winners, "atomic<u32>", true).set("round", round);
            self.each(shader, 4.0 * ACCESS_WORK)
        };
        (0..3).map(round).collect()
    }
}

/// `out` is a whole `float32` buffer.
pub fn uniforms(out: Operand, keys: [usize; 2]) -> Result<Shader> {
    let mut shader = Shader::new(files!["uniforms"]);
    shader.writer("put", out, true).set("first_key", keys[0]).set("second_key", keys[1]);
    Ok(shader.for_each(checked_size(out.view.shape())?, 16.0))
}
