//! A bounded cache of plans. rustfft's own planners keep every plan for good, so each is used once.

use crate::Float;
use crate::real::RealPlan;
use numlane_link::error::{Result, out_of_memory};
use rustfft::{Fft, FftDirection};
use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

const MOST_PLANS: usize = 64;
/// The sum of the cached plans' lengths. A plan takes from 8 bytes a point to about 100 for a large prime length.
const MOST_POINTS: usize = 1 << 21;

struct Cached {
    len: usize,
    direction: FftDirection,
    /// Its type tells the precision and the kind of transform.
    plan: Box<dyn Any>,
}

thread_local! {
    /// The most recently used is last.
    static PLANS: RefCell<Vec<Cached>> = const { RefCell::new(Vec::new()) };
}

fn cached<Plan: Clone + 'static>(len: usize, direction: FftDirection, make: &dyn Fn() -> Result<Plan>) -> Result<Plan> {
    PLANS.with_borrow_mut(|plans| {
        let fits = |each: &Cached| (each.len, each.direction) == (len, direction);
        let mut fitting = plans.iter().enumerate().rev().filter(|(_, each)| fits(each));
        if let Some((position, plan)) =
            fitting.find_map(|(i, each)| Some((i, each.plan.downcast_ref::<Plan>()?.clone())))
        {
            plans[position..].rotate_left(1);
            return Ok(plan);
        }
        // A forward and an inverse plan always fit, however long they are, or a round trip would plan every time.
        let points = |plans: &[Cached]| plans.iter().fold(len, |total, each| total.saturating_add(each.len));
        while plans.len() == MOST_PLANS || points(plans) > MOST_POINTS.max(len.saturating_mul(2)) {
            plans.remove(0);
        }
        // A length that cannot be planned in 32 bits is refused here, and not by a panic.
        Vec::<[f64; 2]>::new().try_reserve_exact(len).map_err(|_| out_of_memory())?;
        let plan = make()?;
        plans.push(Cached { len, direction, plan: Box::new(plan.clone()) });
        Ok(plan)
    })
}

fn plan<T: Float>(len: usize, direction: FftDirection) -> Result<Arc<dyn Fft<T>>> {
    // Naming this planner leaves the scalar one out of the module.
    #[cfg(target_arch = "wasm32")]
    let mut planner =
        rustfft::FftPlannerWasmSimd::new().map_err(|()| numlane_link::type_error!("wasm SIMD is missing"))?;
    #[cfg(not(target_arch = "wasm32"))]
    let mut planner = rustfft::FftPlannerScalar::new();
    Ok(planner.plan_fft(len, direction))
}

pub fn complex<T: Float>(len: usize, direction: FftDirection) -> Result<Arc<dyn Fft<T>>> {
    cached(len, direction, &|| plan(len, direction))
}

pub fn real<T: Float>(len: usize, direction: FftDirection) -> Result<Arc<RealPlan<T>>> {
    cached(len, direction, &|| RealPlan::new(len, plan(RealPlan::<T>::complex_len(len), direction)?).map(Arc::new))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_is_bounded_and_keeps_what_was_used_last() {
        let kept = complex::<f32>(1000, FftDirection::Forward).unwrap();
        for len in (1..200).chain([1 << 19, 1 << 20, 3 << 18]) {
            complex::<f64>(len, FftDirection::Forward).unwrap();
            assert!(Arc::ptr_eq(&kept, &complex(1000, FftDirection::Forward).unwrap()));
            PLANS.with_borrow(|plans| {
                assert!(plans.len() <= MOST_PLANS && plans.iter().map(|each| each.len).sum::<usize>() <= MOST_POINTS);
            });
        }
    }
}
