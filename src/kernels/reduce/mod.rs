//! Reductions over any axes.
//!
//! The order in which elements combine depends on the shape and strides alone: not on fusion, nor on threads.

mod folds;
mod position;
mod stages;

use super::temporary::{Constant, Temporary};
use crate::dtype::DType::{self, *};
use crate::dtype::Type;
use crate::error::{Result, range_error};
use crate::fusion::{Program, Source, evaluate};
use crate::layout::{self, MAX_DIMS, Shape, Strides, View, checked_size};
use crate::ops::id;
use arrayvec::ArrayVec;
use folds::Fold;
use stages::Blocks;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reduction {
    Sum,
    Prod,
    Max,
    Min,
    Any,
    All,
    ArgMax,
    ArgMin,
    Mean,
    Var,
    Std,
}

use Reduction::*;

impl Reduction {
    /// JavaScript passes a reduction as its position here.
    pub const NAMED: [(&str, Reduction); 11] = [
        ("sum", Sum),
        ("prod", Prod),
        ("max", Max),
        ("min", Min),
        ("any", Any),
        ("all", All),
        ("argmax", ArgMax),
        ("argmin", ArgMin),
        ("mean", Mean),
        ("var", Var),
        ("std", Std),
    ];

    pub fn result_type(self, input: Type) -> Type {
        match self {
            Sum | Prod if input.dtype.is_signed_integer() || input.dtype == Bool => Type { dtype: I64, ..input },
            Sum | Prod if input.dtype.is_integer() => Type::strong(U64),
            Sum | Prod | Max | Min => input,
            Any | All => Type::strong(Bool),
            ArgMax | ArgMin => Type::strong(I32),
            Mean => input.inexact(),
            Var | Std => input.inexact().real(),
        }
    }

    /// The dtype to read elements as, and how to combine them.
    fn fold(self, input: DType) -> (DType, Fold) {
        match self {
            Any => (Bool, Fold::Max),
            All => (Bool, Fold::Min),
            Max | ArgMax => (input.working(), Fold::Max),
            Min | ArgMin => (input.working(), Fold::Min),
            Prod => (self.result_type(Type::strong(input)).dtype.working(), Fold::Prod),
            Mean if matches!(input, I64 | U64) => (F64, Fold::Sum),
            Sum | Mean | Var | Std => (input.working(), Fold::Sum),
        }
    }
}

/// What is reduced: an array or pending expression, and one bit for each axis to remove.
#[derive(Clone, Copy)]
pub struct Domain<'a> {
    pub shape: &'a [usize],
    /// The array's strides; for an expression, those that its result would have.
    pub strides: &'a [isize],
    pub axes: u32,
}

impl Domain<'_> {
    fn is_reduced(&self, axis: usize) -> bool {
        self.axes >> axis & 1 == 1
    }

    /// The shape with each reduced axis at length 1.
    fn kept_shape(&self) -> Shape {
        self.shape.iter().enumerate().map(|(axis, &len)| if self.is_reduced(axis) { 1 } else { len }).collect()
    }

    fn count(&self) -> usize {
        (0..self.shape.len())
            .filter(|&axis| self.is_reduced(axis))
            .fold(1, |n, axis| n.saturating_mul(self.shape[axis]))
    }

    /// Orders the axes as kept, reduced, kept, staying as near to memory order as that allows.
    fn arrange(&self, keep_reduced_order: bool) -> (ArrayVec<usize, MAX_DIMS>, Blocks) {
        let mut by_stride: ArrayVec<usize, MAX_DIMS> = (0..self.shape.len()).filter(|&a| self.shape[a] != 1).collect();
        let natural = by_stride.clone();
        layout::sort_outermost_first(&mut by_stride, self.strides);
        let split = by_stride.iter().rposition(|&axis| self.is_reduced(axis)).map_or(0, |last| last + 1);
        let (before, inner) = by_stride.split_at(split);
        let outer = before.iter().filter(|&&axis| !self.is_reduced(axis));
        let reduced = if keep_reduced_order { &natural[..] } else { before }.iter().filter(|&&a| self.is_reduced(a));
        let blocks = Blocks {
            outer: outer.clone().map(|&axis| self.shape[axis]).product(),
            len: self.count(),
            inner: inner.iter().map(|&axis| self.shape[axis]).product(),
        };
        (outer.chain(reduced).chain(inner).copied().collect(), blocks)
    }
}

/// `out` is dense, of the reduction's result type, with the kept axes. `ddof` is for `Var` and `Std`.
pub fn reduce(reduction: Reduction, program: &mut Program, domain: Domain, ddof: f64, out: View) -> Result<()> {
    checked_size(domain.shape)?;
    if domain.count() == 0 && matches!(reduction, Max | Min | ArgMax | ArgMin) {
        return Err(range_error!("shape {:?} has no elements along the reduced axes", domain.shape));
    }
    if layout::size(out.shape()) == 0 {
        return Ok(());
    }
    if !matches!(reduction, Var | Std) {
        return fold(reduction, program, domain, ddof, out);
    }
    // Two passes: subtracting the mean first keeps a large offset from cancelling the variance away.
    let working = Type::strong(program.dtype()).inexact().dtype.working();
    let mean = Temporary::new(working, &domain.kept_shape())?;
    fold(Mean, &mut program.clone(), domain, 0.0, mean.view())?;
    let mut squares: Program = program.clone();
    let mean = squares.add_input(mean.view());
    squares.then(const { id("subtract") }, Some(mean), working, working);
    squares.then(const { id("squaredMagnitude") }, None, working, working.real());
    fold(reduction, &mut squares, domain, ddof, out)
}

fn fold(reduction: Reduction, program: &mut Program, domain: Domain, ddof: f64, out: View) -> Result<()> {
    let (order, blocks) = domain.arrange(matches!(reduction, ArgMax | ArgMin));
    let divisor = Constant::new((blocks.len as f64 - ddof).max(0.0));
    if blocks.len == 0 {
        let identity = Constant::new(f64::from(u8::from(matches!(reduction, Prod | All))));
        return finish(reduction, identity.view(), divisor.view(), out);
    }
    let (dtype, fold) = reduction.fold(program.dtype());
    let source = Source::new(program.cast(dtype), domain.shape, order.iter().copied())?;

    // Totals come out in the order the kept axes were read. If that and their dtype are final, they go straight out.
    let kept = || order.iter().copied().filter(|&axis| !domain.is_reduced(axis));
    let direct = (kept().is_sorted() && !matches!(reduction, Mean | Var | Std)).then_some(out);
    let totals = match reduction {
        ArgMax | ArgMin => position::find(fold, &source, dtype, blocks, direct)?,
        _ => stages::run(fold, &source, dtype, blocks, direct)?,
    };
    let Some((buffer, dtype)) = totals else { return Ok(()) };

    let shape = domain.kept_shape();
    let mut strides: Strides = shape.iter().map(|_| 0).collect();
    kept().rfold(1, |step, axis| {
        strides[axis] = step;
        step * shape[axis] as isize
    });
    let out_strides = layout::dense_strides(&shape);
    // SAFETY: the buffer holds one total for each kept index, and `out` is dense with that many elements.
    let (totals, out) =
        unsafe { (buffer.view(dtype, &shape, &strides), View::new(out.data(), out.dtype(), &shape, &out_strides)) };
    finish(reduction, totals, divisor.view(), out)
}

fn finish(reduction: Reduction, totals: View, divisor: View, out: View) -> Result<()> {
    let mut program = Program::of(totals);
    let working = out.dtype().working();
    if matches!(reduction, Mean | Var | Std) {
        let divisor = program.add_input(divisor);
        program.then(const { id("divide") }, Some(divisor), working, working);
    }
    if reduction == Std {
        program.then(const { id("sqrt") }, None, working, working);
    }
    evaluate(&mut program, out)
}
