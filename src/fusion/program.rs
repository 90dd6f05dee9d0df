use crate::code::Decoded;
use crate::codegen::{self, Entry, Kernel, Target};
use crate::dtype::DType;
use crate::error::{Result, type_error};
use crate::ir::{Element, Graph, V};
use crate::layout::{MAX_OPERANDS, View};
use crate::ops::{self, TABLE};
use arrayvec::ArrayVec;

/// The most that a caller's program holds. A kernel may add an input and a few steps of its own.
pub const MAX_INPUTS: usize = MAX_OPERANDS - 2;
pub const MAX_STEPS: usize = 96;
const STEP_CAPACITY: usize = MAX_STEPS + 8;

/// Identifies a value in a program. Inputs count from 1, and the results of steps from [`FIRST_STEP`]. From
/// [`FIRST_LITERAL`], it is a `float64` in the table of literals, which starts at the first input's address. Zero means
/// none.
pub type Value = u8;

pub const FIRST_STEP: Value = 16;
pub const FIRST_LITERAL: Value = 128;

/// One operation, in the two words that JavaScript writes.
#[derive(Clone, Copy)]
pub struct Step {
    /// The table row, with the compute dtype from bit 8 and the result's from bit 12.
    operation: u32,
    pub arguments: [Value; 4],
    result: DType,
}

impl Step {
    pub fn operation(op: u8, compute: DType, result: DType) -> u32 {
        u32::from(op) | (compute as u32) << 8 | (result as u32) << 12
    }

    /// The row and the compute dtype are checked when a kernel is generated, which keeps that out of every call.
    #[inline(always)]
    pub fn new(operation: u32, arguments: [Value; 4]) -> Decoded<Self> {
        Ok(Self { operation, arguments, result: DType::from_code(operation as usize >> 12 & 15)? })
    }

    /// Gives `None` if the row has no body for these arguments.
    pub(super) fn record(self, arguments: &[Element]) -> Option<Element> {
        Some(TABLE.get(self.operation as u8 as usize)?.record(arguments, self.compute().ok()?)?.cast(self.result))
    }

    pub fn compute(self) -> Decoded<DType> {
        DType::from_code(self.operation as usize >> 8 & 15)
    }
}

/// Steps over inputs that broadcast together. Its value is that of the last step, or else of its one input.
#[derive(Clone, Default)]
pub struct Program<'a> {
    pub inputs: ArrayVec<View<'a>, MAX_OPERANDS>,
    pub steps: ArrayVec<Step, STEP_CAPACITY>,
}

impl<'a> Program<'a> {
    #[inline(always)]
    pub fn of(input: View<'a>) -> Self {
        let mut program = Self::default();
        program.add_input(input);
        program
    }

    pub fn add_input(&mut self, input: View<'a>) -> Value {
        self.inputs.push(input);
        self.inputs.len() as Value
    }

    /// Applies a table row to the program's value and, if it takes two arguments, `other`.
    pub fn then(&mut self, op: u8, other: Option<Value>, compute: DType, result: DType) -> &mut Self {
        let value = if self.steps.is_empty() { 1 } else { FIRST_STEP + self.steps.len() as Value - 1 };
        let arguments = [value, other.unwrap_or(0), 0, 0];
        self.steps.push(Step { operation: Step::operation(op, compute, result), arguments, result });
        self
    }

    pub fn cast(&mut self, dtype: DType) -> &mut Self {
        if self.dtype() == dtype { self } else { self.then(const { ops::id("astype") }, None, dtype, dtype) }
    }

    pub fn dtype(&self) -> DType {
        self.steps.last().map_or_else(|| self.inputs[0].dtype(), |step| step.result)
    }

    /// A rough cost for each element, in cheap operations.
    pub fn cost(&self) -> u64 {
        let cost = |step: &Step| TABLE.get(step.operation as u8 as usize).map_or(1, |op| op.cost());
        self.steps.iter().map(cost).sum::<u64>().max(1)
    }

    /// Calls `then` with the program's cache key. That leaves out literals, which are read at run time, and shapes.
    #[inline(always)]
    pub fn with_structure<R>(&self, variant: u32, then: impl FnOnce(&[u32]) -> R) -> R {
        let mut key = ArrayVec::<u32, { 3 + 2 * STEP_CAPACITY }>::new();
        let dtypes = self.inputs.iter().fold(1, |word, input| word << 4 | input.dtype() as u64);
        key.extend([variant, dtypes as u32, (dtypes >> 32) as u32]);
        for step in &self.steps {
            key.push(step.operation);
            key.push(u32::from_le_bytes(step.arguments));
        }
        then(&key)
    }

    /// The loop for this program, where each input with its bit set in `uniform` repeats one element.
    pub(super) fn kernel(&self, uniform: u32) -> Result<Kernel> {
        self.with_structure(uniform, |key| codegen::kernel(key, &|target| self.generate(uniform, target)))
    }

    fn generate(&self, uniform: u32, target: Target) -> Result<Vec<u8>> {
        let step = |(i, input): (usize, &View)| if uniform >> i & 1 == 1 { 0 } else { input.dtype().size() };
        let steps: Vec<usize> = self.inputs.iter().enumerate().map(step).chain([self.dtype().size()]).collect();
        Ok(codegen::elementwise_loop(&self.graph(&[])?, &steps, target))
    }

    /// Its outputs are the values in `kept`, and then the program's value.
    pub fn graph(&self, kept: &[Value]) -> Result<Graph> {
        let graph = Graph::record(|| self.record(kept).unwrap_or_default());
        if graph.outputs.is_empty() { Err(type_error!("a step has no kernel for its dtype")) } else { Ok(graph) }
    }

    fn record(&self, kept: &[Value]) -> Option<Vec<V>> {
        let inputs: Vec<_> = self.inputs.iter().enumerate().map(|(i, input)| Element::load(i, input.dtype())).collect();
        let mut results: Vec<Element> = Vec::new();
        let element = |value: Value, results: &[Element]| match value {
            FIRST_LITERAL.. => Some(Element::entry(0, DType::F64, (value - FIRST_LITERAL).into())),
            FIRST_STEP.. => results.get(usize::from(value - FIRST_STEP)).copied(),
            _ => inputs.get(usize::from(value).checked_sub(1)?).copied(),
        };
        for step in &self.steps {
            let arguments: Vec<Element> = step.arguments.iter().map_while(|&value| element(value, &results)).collect();
            results.push(step.record(&arguments)?);
        }
        let mut outputs = Vec::new();
        for &value in kept {
            outputs.push(element(value, &results)?.value());
        }
        outputs.extend(results.last().or(inputs.first())?.stored());
        Some(outputs)
    }
}

/// The kernel for one operation on contiguous arrays, found without building a program. `inputs` holds five bits for
/// each, the first lowest, under a leading 1: its dtype, and 16 if it is a single element.
pub fn single_step(operation: u32, inputs: u32) -> Result<Entry> {
    codegen::entry([operation, inputs], &|target| {
        let (program, uniform) = of_one_step(operation, inputs)?;
        program.generate(uniform, target)
    })
}

/// The kernel that folds elements with a binary operation, as [`codegen::recurrence`] describes.
pub fn recurrent_step(operation: u32, inputs: u32) -> Result<Entry> {
    // An operation has 16 bits, so no other kernel has this key.
    codegen::entry([operation | 1 << 31, inputs], &|target| {
        let (program, _) = of_one_step(operation, inputs)?;
        Ok(codegen::recurrence(&program.graph(&[])?, program.dtype().size(), target))
    })
}

/// The program, and a bit for each input that is a single element.
fn of_one_step(operation: u32, inputs: u32) -> Result<(Program<'static>, u32)> {
    let (mut program, mut step, mut uniform) = (Program::default(), Step::new(operation, [0; 4])?, 0);
    for (i, argument) in (0..inputs.checked_ilog2().unwrap_or(0) / 5).zip(&mut step.arguments) {
        *argument = program.add_input(View::empty(DType::from_code((inputs >> (5 * i) & 15) as usize)?));
        uniform |= (inputs >> (5 * i + 4) & 1) << i;
    }
    program.steps.push(step);
    Ok((program, uniform))
}

/// Runs a kernel from [`single_step`].
///
/// # Safety
/// The addresses are those of the kernel's `operands` and its result, which has `count` elements.
#[inline(always)]
pub unsafe fn call_step(entry: Entry, operands: usize, [a, b, out]: [*mut u8; 3], count: usize) {
    // The kernel may use 32 bytes of its arguments as working space.
    let mut arguments = [out; 32 / size_of::<usize>()];
    arguments[0] = a;
    if operands == 2 {
        arguments[1] = b;
    }
    // SAFETY: the caller vouches for the arrays.
    unsafe { entry(arguments.as_mut_ptr().cast(), count) }
}
