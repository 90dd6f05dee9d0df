//! B-splines of orders up to 5: their weights, and Unser's recursive filter for the coefficients.

use crate::array::{block, zip};
use crate::border::Mode;

pub const MOST_TAPS: usize = 6;

/// The weights of the `order + 1` coefficients around a point that is `x` of the way from one knot to the next.
#[inline(always)]
pub fn weights(order: usize, x: f64) -> [f64; MOST_TAPS] {
    let y = 1.0 - x;
    match order {
        0 => [1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        1 => [y, 1.0 - y, 0.0, 0.0, 0.0, 0.0],
        3 => {
            let inner = |d: f64| (d * d * (d - 2.0) * 3.0 + 4.0) / 6.0;
            let (a, b, c) = (y * y * y / 6.0, inner(x), inner(y));
            [a, b, c, 1.0 - a - b - c, 0.0, 0.0]
        }
        _ => by_recurrence(order, x),
    }
}

/// Cox and de Boor's recurrence.
#[inline(never)]
fn by_recurrence(order: usize, x: f64) -> [f64; MOST_TAPS] {
    let mut weights = [1.0, 0.0, 0.0, 0.0, 0.0, 0.0];
    for degree in 1..=order {
        let (mut carried, scale) = (0.0, 1.0 / degree as f64);
        for (k, weight) in weights[..=degree].iter_mut().enumerate() {
            let share = *weight * (k as f64 + 1.0 - x) * scale;
            (*weight, carried) = (carried + share, *weight - share);
        }
    }
    weights
}

/// The prefilter's poles: the roots inside the unit circle of the z-transform of the B-spline sampled at integers.
fn poles(order: usize) -> &'static [f64] {
    match order {
        2 => &[-0.171_572_875_253_809_9],
        3 => &[-0.267_949_192_431_122_7],
        4 => &[-0.361_341_225_900_220_2, -0.013_725_429_297_339_121],
        5 => &[-0.430_575_347_099_973_8, -0.043_096_288_203_264_65],
        _ => &[],
    }
}

/// Turns the samples of each lane into coefficients. `mode` is `Mirror`, `Reflect` or `GridWrap`.
pub fn prefilter(strip: &mut [f64], len: usize, lanes: usize, order: usize, mode: Mode) {
    for &pole in poles(if len > 1 { order } else { 0 }) {
        (0..lanes / 4).for_each(|i| recur::<4>(&mut strip[4 * i..], len, lanes, pole, mode));
        (lanes / 4 * 4..lanes).for_each(|i| recur::<1>(&mut strip[i..], len, lanes, pole, mode));
    }
}

/// The causal and anticausal recursions for the pole `z`, over `N` of the lanes.
#[inline(never)]
fn recur<const N: usize>(strip: &mut [f64], len: usize, lanes: usize, z: f64, mode: Mode) {
    let at = |strip: &[f64], i: usize| block::<f64, N>(strip, i * lanes);
    // For the initial conditions: the sum of zᵏ times the sample at `position + k * step`, until zᵏ is negligible.
    let series = |strip: &[f64], mut position: i64, step: i64| {
        let (mut sums, mut power) = ([0.0; N], 1.0f64);
        while power.abs() > f64::EPSILON / 8.0 {
            sums = zip(sums, at(strip, mode.index(position, len).unwrap_or(0)), |sum, x| sum + power * x);
            (position, power) = (position + step, power * z);
        }
        sums
    };
    let gain = (1.0 - z) * (1.0 - 1.0 / z);
    let mut state = series(strip, 0, -1).map(|x| x * gain);
    strip[..N].copy_from_slice(&state);
    for i in 1..len {
        state = zip(at(strip, i), state, |x, previous| x * gain + z * previous);
        strip[i * lanes..][..N].copy_from_slice(&state);
    }
    state = match mode {
        Mode::Mirror => zip(at(strip, len - 2), state, |before, last| (z * before + last) * z / (z * z - 1.0)),
        Mode::Reflect => state.map(|last| last * z / (z - 1.0)),
        _ => series(strip, len as i64 - 1, 1).map(|sum| -z * sum),
    };
    strip[(len - 1) * lanes..][..N].copy_from_slice(&state);
    for i in (0..len - 1).rev() {
        state = zip(state, at(strip, i), |next, x| z * (next - x));
        strip[i * lanes..][..N].copy_from_slice(&state);
    }
}
