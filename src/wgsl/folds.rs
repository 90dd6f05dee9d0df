//! Reductions and scans, in stages over the middle axis of a three-axis sequence.
//!
//! A running total is two words. Each kind of fold, in shaders/folds, says what they hold.

use super::shader::{ACCESS_WORK, WORKGROUP};
use super::{File, Flag, Operand, Shader, Source, Temporaries};
use crate::dtype::DType::{self, *};
use crate::error::Result;
use crate::kernels::reduce::{Blocks, Domain, Fold, Reduction};

/// Elements that one thread takes in sequence.
const RUN: usize = 64;

/// Where a stage reads or writes: the call's own array, or totals in a temporary buffer.
#[derive(Clone, Copy)]
enum End {
    Array,
    Totals(usize),
}

pub struct Folding<'a> {
    source: Source<'a>,
    shape: &'a [usize],
    order: Vec<usize>,
    reduction: Reduction,
    fold: Fold,
    dtype: DType,
    blocks: Blocks,
    out: Operand<'a>,
    /// To be set if an integer result does not fit.
    overflow: Option<Flag>,
}

impl<'a> Folding<'a> {
    /// `out` is a whole buffer. Kept axes stay in their order, so those after the last reduced one are innermost.
    pub fn new(
        reduction: Reduction,
        mut source: Source<'a>,
        domain: Domain<'a>,
        out: Operand<'a>,
        overflow: Option<Flag>,
    ) -> Self {
        let (dtype, fold) = reduction.fold(source.program.dtype());
        let dtype = match dtype {
            I64 => I32,
            U64 => U32,
            other => other,
        };
        source.program.cast(dtype);
        let (shape, axes) = (domain.shape, || 0..domain.shape.len());
        let split = axes().rposition(|axis| domain.is_reduced(axis) && shape[axis] != 1).map_or(0, |last| last + 1);
        let before = |reduced: bool| (0..split).filter(move |&axis| domain.is_reduced(axis) == reduced);
        let order = before(false).chain(before(true)).chain(split..shape.len()).collect();
        let outer = before(false).map(|axis| shape[axis]).product();
        let blocks = Blocks { outer, len: domain.count(), inner: shape[split..].iter().product() };
        Self { source, shape, order, reduction, fold, dtype, blocks, out, overflow }
    }

    fn include_steps(&self, shader: &mut Shader) {
        let (is_product, is_signed) = (self.fold == Fold::Prod, self.dtype.is_signed_integer() || self.dtype == Bool);
        match (self.fold, self.dtype) {
            (Fold::Sum | Fold::Prod, F32) => shader.include(files!["folds/floats"]).flag("IS_PRODUCT", is_product),
            (Fold::Sum, _) => shader.include(files!["folds/integer_sum"]).flag("IS_SIGNED", is_signed),
            (Fold::Prod, _) => shader.include(files!["folds/integer_product"]).flag("IS_SIGNED", is_signed),
            (fold, dtype) => shader
                .include(files!["folds/extreme"])
                .ordering(dtype)
                .set("flip", if fold == Fold::Min { usize::MAX } else { 0 })
                .set("gives_position", matches!(self.reduction, Reduction::ArgMax | Reduction::ArgMin).into()),
        };
    }

    /// A shader with the fold's steps, `load(i, j)` for element `i` at position `j`, and `store(i, total)`.
    fn shader(&self, files: &[File], from: End, to: End, len: usize) -> Result<Shader> {
        let mut shader = Shader::new(files);
        self.include_steps(shader.set("len", len).set("inner", self.blocks.inner));
        match from {
            End::Array => shader
                .source(&self.source, &[], (self.shape, self.order.iter().copied()))?
                .declare("fn load(i: u32, j: u32) -> vec2u { return lift(value(walk(p.places, i)), j); }"),
            End::Totals(buffer) => shader
                .bind("partials", buffer, "vec2u", false)
                .declare("fn load(i: u32, j: u32) -> vec2u { return partials[i]; }"),
        };
        match (to, self.overflow) {
            (End::Array, Some(flag)) => shader.writer("put", self.out, false).reporter(flag).declare(
                "fn store(i: u32, total: vec2u) { put(i, result(total)); if (overflowed(total)) { report(); } }",
            ),
            (End::Array, None) => shader
                .writer("put", self.out, false)
                .declare("fn store(i: u32, total: vec2u) { put(i, result(total)); }"),
            (End::Totals(buffer), _) => {
                shader.bind("out", buffer, "vec2u", true).declare("fn store(i: u32, total: vec2u) { out[i] = total; }")
            }
        };
        Ok(shader)
    }

    fn work(&self, elements: usize) -> f64 {
        elements as f64 * (ACCESS_WORK * self.source.program.inputs.len() as f64 + self.source.work())
    }

    /// Folds each `span` elements of the middle axis into one, with `lanes` threads for each.
    fn stage(&self, from: End, to: End, len: usize, span: usize, lanes: usize) -> Result<Shader> {
        let mut shader = self.shader(files!["folds/stage"], from, to, len)?;
        let (results, slots) = (self.blocks.outer * len.div_ceil(span) * self.blocks.inner, WORKGROUP / lanes);
        shader.set("span", span).set("lanes", lanes).set("results", results);
        Ok(shader.finish(WORKGROUP, results.div_ceil(slots), self.work(slots * span.min(len))))
    }

    /// As many threads for a result as its elements keep busy, while neighbours still read neighbouring elements.
    fn lanes(&self, len: usize) -> usize {
        let side_by_side = if self.blocks.inner == 1 { 1 } else { self.blocks.inner.next_power_of_two().min(16) };
        len.div_ceil(4).next_power_of_two().min(WORKGROUP / side_by_side)
    }

    fn totals(&self, len: usize, temporary: &mut Temporaries) -> Result<usize> {
        temporary(8 * (self.blocks.outer * len * self.blocks.inner) as u64)
    }

    pub fn reduce(&self, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let (mut shaders, mut from, mut len) = (Vec::new(), End::Array, self.blocks.len);
        loop {
            let lanes = self.lanes(len);
            let next = len.div_ceil(lanes * RUN);
            let to = if next == 1 { End::Array } else { End::Totals(self.totals(next, temporary)?) };
            shaders.push(self.stage(from, to, len, lanes * RUN, lanes)?);
            if next == 1 {
                return Ok(shaders);
            }
            (from, len) = (to, next);
        }
    }

    pub fn scan(&self, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        self.scan_between(End::Array, End::Array, self.blocks.len, temporary)
    }

    /// Totals each run, scans those totals, and then scans each run from the total before it.
    fn scan_between(&self, from: End, to: End, len: usize, temporary: &mut Temporaries) -> Result<Vec<Shader>> {
        let (pieces, mut shaders) = (len.div_ceil(RUN), Vec::new());
        let mut shader = self.shader(files!["folds/scan"], from, to, len)?;
        shader.constant("RUN", RUN);
        if pieces > 1 {
            let (totals, running) = (self.totals(pieces, temporary)?, self.totals(pieces, temporary)?);
            shaders.push(self.stage(from, End::Totals(totals), len, RUN, self.lanes(RUN))?);
            shaders.extend(self.scan_between(End::Totals(totals), End::Totals(running), pieces, temporary)?);
            shader
                .bind("running", running, "vec2u", false)
                .declare("fn earlier(i: u32) -> vec2u { return running[i]; }");
        } else {
            shader.declare("fn earlier(i: u32) -> vec2u { return IDENTITY; }");
        }
        shaders.push(shader.for_each(self.blocks.outer * pieces * self.blocks.inner, 2.0 * self.work(len.min(RUN))));
        Ok(shaders)
    }
}
