//! Reductions over any axes.
//!
//! The order in which elements combine depends on the shape and strides alone: not on fusion, nor on threads.

mod domain;
pub mod few;
mod folds;
mod position;
mod rows;
mod sequence;
mod stages;
mod variance;

use crate::code::{Decoded, decode};
pub use domain::Domain;
pub use folds::Fold;
pub(super) use rows::RowFolds;
pub use stages::Blocks;

use super::temporary::{Room, Temporary};
use crate::dtype::DType::{self, *};
use crate::dtype::Type;
use crate::error::{Result, range_error};
use crate::fusion::{Program, evaluate};
use crate::layout::{self, Strides, View, checked_size};
use domain::Order;
use sequence::Sequence;
use stages::Totals;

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

    pub fn from_code(code: usize) -> Decoded<Self> {
        Ok(decode("reduction", &Self::NAMED, code)?.1)
    }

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
    pub fn fold(self, input: DType) -> (DType, Fold) {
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

/// `out` is contiguous, of the reduction's result type, with the kept axes. `ddof` is for `Var` and `Std`.
pub fn reduce(reduction: Reduction, program: &mut Program, domain: Domain, ddof: f64, out: View) -> Result<()> {
    checked_size(domain.shape)?;
    let mut order = Order::new();
    let mut blocks = domain.arrange(matches!(reduction, ArgMax | ArgMin), &mut order);
    if blocks.len == 0 && matches!(reduction, Max | Min | ArgMax | ArgMin) {
        return Err(range_error!("shape {:?} has no elements along the reduced axes", domain.shape));
    }
    if layout::size(out.shape()) == 0 {
        return Ok(());
    }
    let relaid = domain.turn(program, &mut order, &mut blocks)?;

    // Results come out in the order the kept axes were read. If that and their dtype are final, they go straight out.
    let kept = order.iter().copied().filter(|&axis| !domain.is_reduced(axis));
    let (working, mut room) = (out.dtype().working(), Room::default());
    let is_direct = working == out.dtype() && kept.clone().is_sorted();
    let results = if is_direct {
        // SAFETY: `out` is contiguous and padded, with an element for each kept index (invariants 1 and 2).
        unsafe { Totals::new(out.data(), working) }
    } else {
        Totals::within(&mut room, working, blocks.totals())?
    };
    let job = Job { reduction, shape: domain.shape, order: &order, blocks, ddof, results };
    if blocks.len == 0 {
        job.without_elements()?;
    } else if relaid.is_empty() {
        job.run(program)?;
    } else {
        job.run_relaid(program, &relaid)?;
    }
    if is_direct {
        return Ok(());
    }
    let (shape, mut strides) = (domain.kept_shape(), Strides::new());
    sequence::set_strides(&mut strides, &shape, kept);
    let out_strides = layout::contiguous_strides(&shape);
    // SAFETY: both are padded and hold one element for each kept index, and `out` is contiguous.
    let (results, out) = unsafe {
        (View::new(results.at(0), working, &shape, &strides), View::new(out.data(), out.dtype(), &shape, &out_strides))
    };
    evaluate(&mut Program::of(results), out)
}

/// A reduction whose order of reading has been chosen.
struct Job<'a> {
    reduction: Reduction,
    shape: &'a [usize],
    order: &'a [usize],
    blocks: Blocks,
    ddof: f64,
    results: Totals<'a>,
}

impl Job<'_> {
    fn run(&self, program: &mut Program) -> Result<()> {
        let &Job { reduction, shape, order, blocks, results, .. } = self;
        let (dtype, fold) = reduction.fold(program.dtype());
        if matches!(reduction, Var | Std) && !dtype.is_inexact() {
            return self.variance_of_integers(program);
        }
        Sequence::of(program.cast(dtype), shape, order, &mut |elements| match reduction {
            ArgMax | ArgMin => position::find(fold, elements, blocks, results),
            Mean => stages::run(fold, elements, blocks, results).map(|()| variance::divide(results, blocks, 0.0)),
            Var | Std => self.variance(elements, elements),
            _ => stages::run(fold, elements, blocks, results),
        })
    }

    #[inline(never)]
    fn variance(&self, elements: &Sequence, floats: &Sequence) -> Result<()> {
        let sum = |terms: &Sequence, out: Totals| stages::run(Fold::Sum, terms, self.blocks, out);
        variance::variance([elements, floats], self.blocks, self.ddof, self.reduction == Std, self.results, sum)
    }

    #[inline(never)]
    fn variance_of_integers(&self, program: &mut Program) -> Result<()> {
        let mut floats = program.clone();
        let (dtype, _) = Mean.fold(program.dtype());
        Sequence::of(program.cast(dtype), self.shape, self.order, &mut |elements| {
            Sequence::of(floats.cast(F64), self.shape, self.order, &mut |floats| self.variance(elements, floats))
        })
    }

    /// Runs with some inputs replaced by their copies.
    #[inline(never)]
    fn run_relaid(&self, program: &Program, relaid: &[(usize, Temporary)]) -> Result<()> {
        let mut turned: Program = program.clone();
        relaid.iter().for_each(|(input, copy)| turned.inputs[*input] = copy.view());
        self.run(&mut turned)
    }

    #[cold]
    fn without_elements(&self) -> Result<()> {
        let count = self.blocks.totals();
        self.results.fill(count, f64::from(u8::from(matches!(self.reduction, Prod | All))))?;
        if matches!(self.reduction, Mean | Var | Std) {
            variance::divide(self.results, self.blocks, self.ddof);
        }
        Ok(())
    }
}
