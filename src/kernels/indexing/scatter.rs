use super::{Offsets, Surround};
use crate::code::BadCode;
use crate::dtype::DType;
use crate::error::Result;
use crate::kernels::fold::Combiner;
use crate::kernels::number::{Number, with_type};
use crate::kernels::temporary::Temporary;
use crate::layout::{self, Axis, View};

#[derive(Clone, Copy)]
pub enum Update {
    Set,
    Add,
    Min,
    Max,
    /// Any binary operation, as a word of a program.
    Combine(u32),
}

impl Update {
    /// Codes past those of the named updates are elementwise operations, counted from 0.
    pub fn from_code(code: usize) -> Self {
        let named = [Self::Set, Self::Add, Self::Min, Self::Max];
        named.get(code).copied().unwrap_or_else(|| Self::Combine((code - named.len()) as u32))
    }
}

/// The runs of `base` that one outer index and one inner index reach, and the values for them.
struct Runs<'a> {
    base: *mut u8,
    offsets: &'a Offsets<'a>,
    run: &'a Axis,
    values: *const u8,
    /// Elements from one value to the next, within a run and from run to run.
    value_steps: [usize; 2],
}

/// Updates what `offsets` picks from `base` with `values`, which broadcast to `shape`, the shape a gather would give.
///
/// Offsets are taken in order, so the last of a repeated index is what `Set` keeps. For the other named updates,
/// 16-bit floats must have been widened.
pub fn scatter(
    base: View,
    landing: usize,
    offsets: &Offsets,
    update: Update,
    values: View,
    shape: &[usize],
) -> Result<()> {
    let count = layout::checked_size(shape)?;
    if count == 0 {
        return Ok(());
    }
    let (dtype, uniform) = (base.dtype(), values.is_uniform());
    let values = if uniform { values.without_last(values.shape().len()) } else { values };
    let ready = values.dtype() == dtype && (uniform || values.contiguous_size() == Some(count));
    let copy = (!ready).then(|| Temporary::copy_of(values, dtype, if uniform { &[] } else { shape })).transpose()?;
    let values = copy.as_ref().map_or(values, Temporary::view);

    let combiner = if let Update::Combine(operation) = update { Some(Combiner::new(operation)?) } else { None };
    if combiner.is_some_and(|combiner| combiner.dtype() != dtype) {
        return Err(BadCode { what: "dtype", code: dtype as usize }.into());
    }
    let apply =
        updater(if matches!((update, dtype), (Update::Add, DType::Bool)) { Update::Max } else { update }, dtype);
    let Surround { outer, inner, run } = &Surround::new(base, landing);
    let step = usize::from(!uniform);
    for (i, j) in (0..outer.size()).flat_map(|i| (0..inner.size()).map(move |j| (i, j))) {
        let first = (i * offsets.list().len() * inner.size() + j) * run.len;
        let runs = Runs {
            base: base.data().wrapping_offset(outer.locate(i)[0] + inner.locate(j)[0]),
            offsets,
            run,
            values: values.data().wrapping_add(step * first * dtype.size()),
            value_steps: [step, step * inner.size() * run.len],
        };
        // SAFETY: the offsets were checked against their axes (invariant 1), and the values are contiguous or one element.
        unsafe { apply(&runs, combiner) };
    }
    Ok(())
}

fn updater(update: Update, dtype: DType) -> unsafe fn(&Runs, Option<Combiner>) {
    // Setting moves bits, so a 16-bit float needs no arithmetic of its own.
    let dtype = if dtype.working() == dtype { dtype } else { DType::U16 };
    // SAFETY: the function returned is as unsafe as `apply`, with `T` the type of the dtype.
    with_type!(dtype, T => unsafe {
        match update {
            Update::Set => |runs, _| apply::<T>(runs, |_, new| new),
            Update::Add => |runs, _| apply::<T>(runs, T::plus),
            Update::Min => |runs, _| apply::<T>(runs, T::extreme::<false>),
            Update::Max => |runs, _| apply::<T>(runs, T::extreme::<true>),
            Update::Combine(_) => combine,
        }
    })
}

/// # Safety
/// Every element that `runs` describes is a `T` in a live array.
unsafe fn apply<T: Number>(runs: &Runs, combine: impl Fn(T, T) -> T) {
    // SAFETY: the caller vouches for both elements.
    runs.for_each(size_of::<T>(), |target, value| unsafe { *target.cast() = combine(*target.cast(), *value.cast()) });
}

/// # Safety
/// Every element that `runs` describes is in a live array of the combiner's dtype.
unsafe fn combine(runs: &Runs, combiner: Option<Combiner>) {
    let Some(combiner) = combiner else { return };
    // SAFETY: the caller vouches for both elements.
    runs.for_each(combiner.dtype().size(), |target, value| unsafe { combiner.combine(target, value, target, 1) });
}

impl Runs<'_> {
    /// Visits each target with its value. An element has `size` bytes.
    #[inline(always)]
    fn for_each(&self, size: usize, update: impl Fn(*mut u8, *const u8)) {
        let &Runs { base, offsets, run, values, value_steps: [within, between] } = self;
        let (len, stride, scale) = (run.len, run.strides[0], offsets.scale);
        let starts = (offsets.list().iter().enumerate()).map(|(i, &offset)| {
            (base.wrapping_offset(offset as isize * scale), values.wrapping_add(i * between * size))
        });
        if len == 1 {
            return starts.for_each(|(target, value)| update(target, value));
        }
        for (mut target, mut value) in starts {
            for _ in 0..len {
                update(target, value);
                (target, value) = (target.wrapping_offset(stride), value.wrapping_add(within * size));
            }
        }
    }
}
