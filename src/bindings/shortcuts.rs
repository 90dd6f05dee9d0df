//! The plans behind js/core/shortcuts.ts. Each `prepare` function takes a message of views at address 0, and gives
//! whether it stored a plan in `slot`. A bad code gives no plan, and the general path then reports it.

use super::message::Message;
use crate::dtype::DType;
use crate::kernels::reduce::Reduction;
use crate::kernels::reduce::few::Filter;
use crate::plan::Prepared;
use arrayvec::ArrayVec;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static PLANS: RefCell<Vec<Option<Prepared>>> = const { RefCell::new(Vec::new()) };
}

unsafe fn prepare(slot: usize, plan: impl FnOnce(Message) -> Option<Prepared>) -> bool {
    let plan = Message::read(plan);
    PLANS.with_borrow_mut(|plans| {
        plans.resize_with(plans.len().max(slot + 1), || None);
        plans[slot] = plan;
        plans[slot].is_some()
    })
}

/// Message: `count` inputs and the output.
#[wasm_bindgen(js_name = prepareStep)]
pub unsafe fn prepare_step(slot: usize, operation: u32, count: usize) -> bool {
    prepare(slot, |mut message| {
        let mut inputs = ArrayVec::<_, 4>::new();
        for _ in 0..count {
            inputs.try_push(message.view().ok()?).ok()?;
        }
        Prepared::step(operation, &inputs, message.view().ok()?)
    })
}

/// Message: both factors and the output.
#[wasm_bindgen(js_name = prepareMatmul)]
pub unsafe fn prepare_matmul(slot: usize) -> bool {
    prepare(slot, |mut message| Prepared::matmul(message.view().ok()?, message.view().ok()?, message.view().ok()?))
}

#[wasm_bindgen(js_name = prepareDot)]
pub unsafe fn prepare_dot(slot: usize, dtype: usize, len: usize) -> bool {
    prepare(slot, |_| Prepared::dot(DType::from_code(dtype).ok()?, len))
}

/// Message: the input and the output.
#[wasm_bindgen(js_name = prepareReduce)]
pub unsafe fn prepare_reduce(slot: usize, reduction: usize, axes: u32, ddof: f64) -> bool {
    prepare(slot, |mut message| Some(Prepared::reduce(Reduction::from_code(reduction).ok()?, axes, ddof, message.view().ok()?, message.view().ok()?)))
}

/// Message: the input.
#[wasm_bindgen(js_name = prepareReduceFew)]
pub unsafe fn prepare_reduce_few(slot: usize, reduction: usize, filter: usize, ddof: f64) -> bool {
    prepare(slot, |mut message| {
        let (reduction, filter) = (Reduction::from_code(reduction).ok()?, Filter::from_code(filter).ok()?);
        Some(Prepared::reduce_few(reduction, filter, ddof, message.view().ok()?))
    })
}

/// Gives 1 if the plan in `slot` has filled `out`. Otherwise the call must take the general path, which reports any
/// error.
#[wasm_bindgen]
pub unsafe fn replay(slot: usize, a: usize, b: usize, out: usize) -> u32 {
    PLANS.with_borrow(|plans| {
        // SAFETY: the JavaScript runtime names arrays with the dtypes and layouts that it prepared this slot for.
        let outcome = plans.get(slot).and_then(|plan| unsafe { plan.as_ref()?.run([a as _, b as _, out as _]) });
        matches!(outcome, Some(Ok(()))).into()
    })
}
