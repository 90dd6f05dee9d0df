//! A program as what a shader reads.

use super::access::{Operand, bits_of, start_of};
use super::{Shader, expression};
use crate::dtype::DType;
use crate::error::Result;
use crate::fusion::{Program, Value};
use crate::layout::{MAX_OPERANDS, Plan, View};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;

const MOST_CACHED: usize = 512;

thread_local! {
    static EXPRESSIONS: RefCell<FxHashMap<Vec<u32>, Rc<str>>> = RefCell::default();
}

pub struct Source<'a> {
    pub program: Program<'a>,
    /// The call's buffer for the program's first input. The others follow it.
    pub first_buffer: usize,
    pub literals: &'a [f64],
    /// Intermediate steps that are also stored, since something else needs them. Their dtypes have four bytes.
    pub kept: Vec<(Value, Operand<'a>)>,
    pub stages: Vec<Stage<'a>>,
}

/// A sum or a maximum of each row of `float32`, for [`super::rows`].
pub struct Stage<'a> {
    /// What is folded, if not the program's own value.
    pub value: Option<Value>,
    pub is_max: bool,
    /// Which of the program's inputs stands for the result.
    pub input: Option<usize>,
    pub out: Operand<'a>,
}

impl<'a> Source<'a> {
    pub fn of(Operand { buffer, view }: Operand<'a>) -> Self {
        Self { program: Program::of(view), first_buffer: buffer, literals: &[], kept: Vec::new(), stages: Vec::new() }
    }

    /// For one element, in multiply-adds.
    pub(super) fn work(&self) -> f64 {
        8.0 * self.program.cost() as f64
    }
}

impl Shader {
    /// Declares the function `name`, as [`expression`] makes it.
    pub(super) fn function(&mut self, name: &str, program: &Program, kept: &[Value]) -> Result<&mut Self> {
        let mut key = program.with_structure(kept.len() as u32, <[u32]>::to_vec);
        key.extend(kept.iter().map(|&value| u32::from(value)));
        let text = EXPRESSIONS.with_borrow_mut(|cache| -> Result<Rc<str>> {
            if let Some(text) = cache.get(&key) {
                return Ok(text.clone());
            }
            if cache.len() == MOST_CACHED {
                cache.clear();
            }
            Ok(cache.entry(key).or_insert(expression(program, kept)?.into()).clone())
        })?;
        if text.contains("rare_") {
            self.include(files!["rare"]);
        }
        Ok(self.declare(format_args!("fn {name}{text}")))
    }

    /// Makes `p.places` a walk over `shape` with its axes in `order`, and declares `value(at)`, which computes the source
    /// at those places. The places of `others` come first. With stages, `staged(stage, at)` gives what each folds.
    pub(super) fn source(
        &mut self,
        source: &Source,
        others: &[View],
        (shape, order): (&[usize], impl IntoIterator<Item = usize>),
    ) -> Result<&mut Self> {
        for (i, &literal) in source.literals.iter().enumerate() {
            self.set(format_args!("float{i}"), (literal as f32).to_bits() as usize);
            self.set(format_args!("integer{i}"), literal as i64 as usize);
        }
        let staged = source.stages.iter().filter_map(|stage| stage.value);
        let kept: Vec<Value> = source.kept.iter().map(|kept| kept.0).chain(staged).collect();
        self.function("element", &source.program, &kept)?;

        let (mut views, mut arguments, mut stores) = (others.to_vec(), String::new(), String::new());
        for (i, &view) in source.program.inputs.iter().enumerate() {
            // The table of literals is among the parameters, and has no buffer.
            if view.dtype() == DType::F64 {
                arguments += "vec2u(), ";
                continue;
            }
            if let Some(stage) = source.stages.iter().position(|stage| stage.input == Some(i)) {
                let _ = write!(arguments, "results[{stage}], ");
                continue;
            }
            self.reader(format_args!("input{i}"), Operand { buffer: source.first_buffer + i, view });
            let _ = write!(arguments, "input{i}(at[{}][{}]), ", views.len() / 4, views.len() % 4);
            views.push(view);
        }
        for (i, &(_, operand)) in source.kept.iter().enumerate() {
            self.writer(format_args!("keep{i}"), operand, false);
            let _ = write!(stores, "keep{i}(at[{}][{}], words[{i}]); ", views.len() / 4, views.len() % 4);
            views.push(operand.view);
        }
        let dtype = source.program.dtype();
        let (bits, [first, last]) = (bits_of(dtype), [kept.len(), kept.len() + usize::from(dtype.size() == 8)]);
        let second = if first == last { String::new() } else { format!(", words[{last}]") };
        self.declare(format_args!(
            "fn value(at: Places) -> {bits} {{ let words = element({arguments}); {stores}return {bits}(words[{first}]{second}); }}"
        ));
        if !source.stages.is_empty() {
            self.declare("fn staged(stage: u32, at: Places) -> u32 {");
            for (i, word) in (source.kept.len()..kept.len()).enumerate() {
                self.declare(format_args!("  if (stage == {i}u) {{ return element({arguments})[{word}]; }}"));
            }
            let has_own = kept.len() < source.kept.len() + source.stages.len();
            self.declare(if has_own { "  return value(at);\n}" } else { "  return 0u;\n}" });
        }

        let mut plan = Plan::default();
        plan.extend(shape, order, &views);
        let in_elements = |bytes: [isize; MAX_OPERANDS]| -> [usize; MAX_OPERANDS] {
            std::array::from_fn(|i| views.get(i).map_or(0, |view| (bytes[i] / view.dtype().size() as isize) as usize))
        };
        let axes: Vec<_> = plan.axes.iter().map(|axis| (axis.len, in_elements(axis.strides))).collect();
        self.is_flat = axes.len() <= 1;
        Ok(self.walk("places", &views.iter().map(|&view| start_of(view)).collect::<Vec<_>>(), &axes))
    }
}
