//! Quantiles of rows, by each of NumPy's methods.

use super::keys::Sortable;
use super::{radix, select};
use crate::error::Result;
use crate::memory::{Buffer, Shared};
use crate::parallel;

/// JavaScript passes a method as its position here. The first five give a value that the row holds.
pub const METHODS: [&str; 13] = [
    "lower",
    "higher",
    "nearest",
    "inverted_cdf",
    "closest_observation",
    "linear",
    "midpoint",
    "averaged_inverted_cdf",
    "interpolated_inverted_cdf",
    "hazen",
    "weibull",
    "median_unbiased",
    "normal_unbiased",
];

/// Where quantile `q` lies among `count` sorted values, counting from 0. The continuous methods are Hyndman and Fan's.
fn position(method: usize, count: usize, q: f64) -> f64 {
    let n = count as f64;
    let (linear, scaled) = ((n - 1.0) * q, n * q);
    let continuous = |alpha: f64, beta: f64| scaled + (alpha + q * (1.0 - alpha - beta)) - 1.0;
    let position = match method {
        0 => linear.floor(),
        1 => linear.ceil(),
        2 => linear.round_ties_even(),
        3 => (scaled - 1.0).ceil(),
        4 => scaled.round_ties_even() - 1.0,
        5 => linear,
        6 => 0.5 * (linear.floor() + linear.ceil()),
        7 => 0.5 * ((scaled - 1.0).ceil() + (scaled - 1.0).floor() + 1.0),
        8 => continuous(0.0, 1.0),
        9 => continuous(0.5, 0.5),
        10 => continuous(0.0, 0.0),
        11 => continuous(1.0 / 3.0, 1.0 / 3.0),
        _ => continuous(0.375, 0.375),
    };
    position.max(0.0).min(n - 1.0)
}

/// Exact at both ends. Beside an infinity, the result is that infinity.
fn between(a: f64, b: f64, weight: f64) -> f64 {
    match b - a {
        _ if weight == 0.0 || a == b => a,
        gap if weight == 0.5 || !gap.is_finite() => a * (1.0 - weight) + b * weight,
        gap if weight < 0.5 => a + gap * weight,
        gap => b - gap * (1.0 - weight),
    }
}

pub struct Request<'a> {
    pub levels: &'a [f64],
    pub method: usize,
    /// Otherwise one NaN makes every quantile of its row NaN.
    pub skips_nan: bool,
}

/// Past this many quantiles of a row, or below this many values for each, one sort is quicker than a search for each.
const MOST_SEARCHES: usize = 4;
const FEWEST_VALUES: usize = 16;

/// `values` are rows of `len`. `out` has a row for each level, with a column for each of those.
pub fn quantiles<T: Sortable + Into<f64> + From<f32>>(
    values: &[T],
    len: usize,
    request: &Request,
    out: &mut [f64],
) -> Result<()> {
    let &Request { levels, method, skips_nan } = request;
    if values.is_empty() || out.is_empty() {
        out.fill(f64::NAN);
        return Ok(());
    }
    let (rows, cost) = (values.len() / len, 4 * values.len() as u64);
    assert_eq!(out.len(), rows * levels.len());
    let parts = parallel::threads_for(cost).min(rows);
    let (room, out) = (Buffer::<T::Key>::new(len.saturating_mul(2 * parts))?, Shared(out.as_mut_ptr()));
    let nan = T::from(f32::NAN).key();
    parallel::for_ranges(parts, cost, &|range| {
        for part in range {
            // SAFETY: each part has its own room.
            let (keys, spare) = unsafe { room.shared().slice(2 * len * part, 2 * len) }.split_at_mut(len);
            for row in (part * rows.div_ceil(parts)..rows).take(rows.div_ceil(parts)) {
                keys.iter_mut().zip(&values[row * len..]).for_each(|(key, value)| *key = value.key());
                let count = len - keys.iter().filter(|&&key| key == nan).count();
                let sorts = levels.len() > MOST_SEARCHES || len < FEWEST_VALUES * levels.len().pow(2);
                if sorts {
                    radix::sort(keys, spare, 0);
                }
                for (level, &q) in levels.iter().enumerate() {
                    let result = if count == 0 || (count < len && !skips_nan) {
                        f64::NAN
                    } else {
                        let position = position(method, count, q);
                        let place = position as usize;
                        let pair = if sorts {
                            [keys[place], keys[(place + 1).min(len - 1)]]
                        } else {
                            select::pair(keys, spare, place)
                        };
                        between(T::from_key(pair[0]).into(), T::from_key(pair[1]).into(), position.fract())
                    };
                    // SAFETY: the place is within `out`, and this row belongs to one thread.
                    unsafe { *out.at(level * rows + row) = result };
                }
            }
        }
    });
    Ok(())
}
