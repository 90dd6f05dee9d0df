//! numlane's filters, interpolation and morphology on images.
//!
//! Every kernel reads an input, a plan of numbers and a second array, and fills an output. js/ndimage checks the
//! parameters and writes the plans. Sums are taken in `f64` and in SciPy's order, because an integer result is
//! truncated, so that its last bit can decide a level.

mod array;
mod border;
mod distance;
mod footprint;
mod interpolate;
mod label;
mod lines;
mod morphology;
mod plan;
mod rank;
mod resize;
mod spline;

use array::{Array, working_dtype};
use numlane_link::done;
use numlane_link::error::Result;
use plan::Plan;

numlane_link::side_module!();

/// The arguments of a kernel.
struct Call<'a> {
    input: Array,
    plan: Plan<'a>,
    /// Weights, a footprint or coordinates.
    second: Array,
    output: Array,
}

/// In the order of `KERNELS` in js/ndimage/kernels.ts.
const KERNELS: [fn(Call) -> Result<()>; 8] = [
    lines::filter,
    footprint::filter,
    morphology::erode,
    interpolate::gather,
    interpolate::scatter,
    resize::resize,
    label::label,
    distance::transform,
];

/// Runs the kernel that `plan` names first.
///
/// # Safety
/// `plan` has `plan_len` numbers. After the kernel's code it gives the dtype and length of each array, which must be
/// true of `input`, `second` and `output`. The output overlaps nothing else.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn run(
    input: *mut u8,
    second: *mut u8,
    output: *mut u8,
    plan: *const f64,
    plan_len: usize,
) -> i32 {
    // SAFETY: the caller vouches for the plan's length.
    let mut plan = Plan::new(unsafe { std::slice::from_raw_parts(plan, plan_len) });
    let call = move || {
        let kernel = plan.choice("kernel", &KERNELS)?;
        let mut array = |address| -> Result<Array> {
            // SAFETY: the caller vouches for each dtype and length.
            Ok(unsafe { Array::new(address, working_dtype(plan.count())?, plan.count()) })
        };
        let (input, second, output) = (array(input)?, array(second)?, array(output)?);
        kernel(Call { input, plan, second, output })
    };
    done(call())
}
