//! A bounded cache of plans. A rustfft planner never frees its plans, so each planner is used once and dropped.

use crate::Float;
use crate::real::RealPlan;
use numlane_link::error::{Result, range_error};
use rustfft::algorithm::{BluesteinsAlgorithm, MixedRadix};
use rustfft::{Fft, FftDirection};
use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

const MOST_PLANS: usize = 64;
/// Limits on [`points`], for all cached plans together and for one plan. A point takes up to about 24 bytes.
const MOST_CACHED_POINTS: usize = 1 << 23;
const MOST_POINTS: u64 = 1 << 27;
/// rustfft may use Rader's algorithm for a prime length. Its error grows with the length unless the input's mean is 0.
const LARGEST_RADER_PRIME: usize = 100;

fn largest_prime_factor(len: usize) -> usize {
    let (mut rest, mut factor) = (len, 2);
    while factor <= rest / factor {
        if rest.is_multiple_of(factor) { rest /= factor } else { factor += 1 }
    }
    rest
}

/// Estimates a plan's size. A large prime factor needs a convolution several times as long as the factor.
fn points(len: usize) -> Result<usize> {
    let rest = largest_prime_factor(len);
    match len as u64 + 14 * rest as u64 {
        points @ ..=MOST_POINTS => Ok(points as usize),
        _ => Err(range_error!("a length of {len}, with the prime factor {rest}, is too long for wasm's memory")),
    }
}

struct Cached {
    len: usize,
    points: usize,
    direction: FftDirection,
    /// The plan's type identifies the precision and the kind of transform.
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
        let points = points(len)?;
        let plan = make()?;
        if points <= MOST_CACHED_POINTS {
            while plans.len() == MOST_PLANS
                || plans.iter().map(|each| each.points).sum::<usize>() + points > MOST_CACHED_POINTS
            {
                plans.remove(0);
            }
            plans.push(Cached { len, points, direction, plan: Box::new(plan.clone()) });
        }
        Ok(plan)
    })
}

/// Uses Bluestein's algorithm for large prime factors, and lets rustfft choose for the rest.
fn plan<T: Float>(len: usize, direction: FftDirection) -> Result<Arc<dyn Fft<T>>> {
    let prime = largest_prime_factor(len);
    if prime <= LARGEST_RADER_PRIME {
        return rustfft_plan(len, direction);
    }
    // The convolution may have any length of at least this. The quickest lengths are 2^k and 3 * 2^k.
    let least = 2 * prime - 1;
    let padded = least.next_power_of_two().min(3 * least.div_ceil(3).next_power_of_two());
    let of_prime = Arc::new(BluesteinsAlgorithm::new(prime, rustfft_plan(padded, direction)?));
    Ok(if prime == len { of_prime } else { Arc::new(MixedRadix::new(plan(len / prime, direction)?, of_prime)) })
}

fn rustfft_plan<T: Float>(len: usize, direction: FftDirection) -> Result<Arc<dyn Fft<T>>> {
    // Using the SIMD planner directly keeps the scalar planner's code out of the module.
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
        for len in (1..200).chain([1 << 22, 1 << 21, 3 << 20]) {
            complex::<f32>(len, FftDirection::Forward).unwrap();
            assert!(Arc::ptr_eq(&kept, &complex::<f32>(1000, FftDirection::Forward).unwrap()));
            PLANS.with_borrow(|plans| {
                assert!(
                    plans.len() <= MOST_PLANS
                        && plans.iter().map(|each| each.points).sum::<usize>() <= MOST_CACHED_POINTS
                );
            });
        }
    }
}
