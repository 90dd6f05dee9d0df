//! Reads the call of a GPU kernel, as js/gpu/call.ts writes it, and gives its shaders.

use super::message::Message;
use crate::code::{BadCode, Decoded};
use crate::error::Result;
use crate::fusion::{MAX_INPUTS, Program, Value};
use crate::kernels::indexing::Update;
use crate::kernels::reduce::{Domain, Reduction};
use crate::layout::checked_size;
use crate::wgsl::folds::Folding;
use crate::wgsl::moves::{self, Picked};
use crate::wgsl::products::matmul;
use crate::wgsl::windows::Windows;
use crate::wgsl::{Flag, Operand, Shader, Source, Stage, Temporaries, Tuning, fourier, order, rows};

/// The call has a buffer for each view in its message, in order, and then one for `flag`, if it has that.
pub struct Call<'a> {
    pub message: Message<'a>,
    pub literals: &'a [f64],
    pub flag: Option<Flag>,
    pub buffers_read: usize,
}

impl<'a> Call<'a> {
    fn operand(&mut self) -> Decoded<Operand<'a>> {
        self.buffers_read += 1;
        Ok(Operand { buffer: self.buffers_read - 1, view: self.message.view()? })
    }

    fn is_set(&mut self) -> bool {
        self.message.word() != 0
    }

    fn flag(&self) -> Decoded<Flag> {
        self.flag.ok_or(BadCode { what: "flag", code: 0 })
    }

    /// A program, and then a count of the steps to keep, each with its output.
    fn source(&mut self) -> Decoded<Source<'a>> {
        let (mut program, first_buffer) = (Program::default(), self.buffers_read);
        self.message.program(&mut program)?;
        self.buffers_read += program.inputs.len();
        let kept = (0..self.message.count(MAX_INPUTS)?).map(|_| Ok((self.message.word() as Value, self.operand()?)));
        Ok(Source { program, first_buffer, kept: kept.collect::<Decoded<_>>()?, literals: self.literals, stages: Vec::new() })
    }

    fn folding(&mut self) -> Result<Folding<'a>> {
        let (source, (shape, strides), out) = (self.source()?, self.message.layout(), self.operand()?);
        checked_size(shape)?;
        let (reduction, axes) = (Reduction::from_code(self.message.word())?, self.message.word() as u32);
        Ok(Folding::new(reduction, source, Domain { shape, strides, axes }, out, self.flag))
    }

    /// A source, its layout, its stages and perhaps an output. A stage's value and input count from 1, and 0 is none.
    fn rows(&mut self, tuning: Tuning) -> Result<Shader> {
        let (mut source, (shape, _)) = (self.source()?, self.message.layout());
        for _ in 0..self.message.count(MAX_INPUTS)? {
            let (value, is_max) = (Some(self.message.word() as Value).filter(|&value| value > 0), self.is_set());
            source.stages.push(Stage { value, is_max, input: self.message.word().checked_sub(1), out: self.operand()? });
        }
        let out = self.is_set().then(|| self.operand()).transpose()?;
        rows::fold(source, shape, out, tuning.has_subgroups)
    }

    fn picked(&mut self) -> Decoded<Picked<'a>> {
        Ok(Picked { offsets: self.source()?, base: self.operand()?, values: self.operand()?, flag: self.flag()? })
    }

    fn windows(&mut self) -> Decoded<Windows<'a>> {
        let (input, output, groups) = (self.operand()?, self.operand()?, self.message.word());
        Ok(Windows { input, output, groups, slides: self.message.slides() })
    }

    pub fn shaders(mut self, kernel: &str, tuning: Tuning, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let one = |shader: Result<Shader>| shader.map(|shader| vec![shader]);
        match kernel {
            "evaluate" => one(moves::evaluate(self.source()?, self.operand()?)),
            "check" => one(moves::check(&self.source()?, self.message.layout().0, self.flag()?)),
            "reduce" => self.folding()?.reduce(temporary),
            "rows" => one(self.rows(tuning)),
            "scan" => self.folding()?.scan(temporary),
            "gather" => one(self.picked()?.gather()),
            "scatter" => self.picked()?.scatter(Update::from_code(self.message.word()), self.message.word(), temporary),
            "matmul" => matmul([self.operand()?, self.operand()?, self.operand()?], tuning, temporary),
            "convolve" => self.windows()?.convolve(self.operand()?, tuning, temporary),
            "weightGradient" => self.windows()?.weight_gradient(self.operand()?, tuning, temporary),
            "pool" => one(self.windows()?.pool()),
            "sort" => order::sort(self.operand()?, self.operand()?, self.is_set(), temporary),
            "search" => one(order::search(self.operand()?, self.operand()?, self.operand()?, self.is_set())),
            "fourier" => fourier::transform([self.operand()?, self.operand()?], self.message.word(), self.is_set(), temporary),
            "uniforms" => one(moves::uniforms(self.operand()?, [self.message.word(), self.message.word()])),
            _ => Err(BadCode { what: "kernel", code: 0 }.into()),
        }
    }
}
