//! Positions in a population: shuffled, or chosen with or without weights and replacement.

use crate::integers::up_to;
use crate::pcg::Pcg64;
use numlane_link::error::Result;
use numlane_link::filled;

fn count_up(positions: &mut [u32]) {
    positions.iter_mut().zip(0..).for_each(|(position, i)| *position = i);
}

/// Fills `out` with its own indices, and shuffles each run of `length` separately.
pub fn permutation(rng: &mut Pcg64, length: usize, out: &mut [u32]) {
    count_up(out);
    out.chunks_mut(length.max(1)).for_each(|run| shuffle(rng, run));
}

/// The Fisher-Yates shuffle, drawing by masked rejection.
fn shuffle(rng: &mut Pcg64, out: &mut [u32]) {
    let mut last = out.len().saturating_sub(1) as u32;
    while last > 0 {
        let mask = u32::MAX >> last.leading_zeros();
        while last > mask >> 1 {
            let pick = rng.next_u32() & mask;
            // A rejected draw swaps the last element with itself. A branch would be mispredicted a quarter of the time.
            out.swap(last as usize, pick.min(last) as usize);
            last -= u32::from(pick <= last);
        }
    }
}

/// The Fisher-Yates shuffle from the end down to `first`, drawing by Lemire's method.
#[inline(never)]
fn shuffle_down_to(first: usize, positions: &mut [u32], rng: &mut Pcg64) {
    rng.aside(|rng| (first..positions.len()).rev().for_each(|i| positions.swap(i, up_to(i as u32, rng) as usize)));
}

/// Samples positions without replacement. `out` must be no longer than `population`.
pub fn distinct(rng: &mut Pcg64, population: usize, shuffle: bool, out: &mut [u32]) -> Result<()> {
    let first = population - out.len();
    if population > 10_000 && out.len() > population / if shuffle { 50 } else { 20 } {
        let mut all = filled(0, population)?;
        count_up(&mut all);
        shuffle_down_to(first, &mut all, rng);
        out.copy_from_slice(&all[first..]);
        return Ok(());
    }
    // Floyd's algorithm, with an open-addressed hash set. The draws are uniform, so they need no hash function.
    const EMPTY: u32 = u32::MAX;
    let mut taken = filled(EMPTY, (2 * out.len()).next_power_of_two())?;
    let mask = taken.len() - 1;
    let mut take = |position: u32| {
        let mut slot = position as usize & mask;
        while taken[slot] != EMPTY && taken[slot] != position {
            slot = (slot + 1) & mask;
        }
        std::mem::replace(&mut taken[slot], position) == EMPTY
    };
    for (chosen, newest) in out.iter_mut().zip(first as u32..) {
        *chosen = up_to(newest, rng);
        if !take(*chosen) {
            take(newest);
            *chosen = newest;
        }
    }
    if shuffle {
        shuffle_down_to(1, out, rng);
    }
    Ok(())
}

/// A cumulative distribution, with Chen and Asau's guide table so that a search takes a step or two.
struct Cumulative {
    totals: Vec<f64>,
    /// [0, 1) is split into equal intervals, a power of two of them. Each entry counts the totals in earlier intervals.
    guide: Vec<u32>,
}

impl Cumulative {
    /// The weights are finite and not negative, and some are positive.
    fn new(weights: &[f64], draws: usize) -> Result<Self> {
        let mut totals = filled(0.0, weights.len())?;
        let mut sum = 0.0;
        for (total, weight) in totals.iter_mut().zip(weights) {
            sum += weight;
            *total = sum;
        }
        let intervals = (8 * weights.len()).min(draws).next_power_of_two();
        let mut guide = filled(0, intervals + 2)?;
        for (total, count) in totals.iter_mut().zip(1..) {
            *total /= sum;
            guide[(*total * intervals as f64) as usize + 1] = count;
        }
        for i in 1..guide.len() {
            guide[i] = guide[i].max(guide[i - 1]);
        }
        Ok(Self { totals, guide })
    }

    /// The last total is 1, so the search ends there at the latest.
    #[inline(always)]
    fn draw(&self, rng: &mut Pcg64) -> u32 {
        let u = rng.next_f64();
        let mut position = self.guide[(u * (self.guide.len() - 2) as f64) as usize];
        while self.totals[position as usize] <= u {
            position += 1;
        }
        position
    }
}

pub fn weighted(rng: &mut Pcg64, weights: &[f64], out: &mut [u32]) -> Result<()> {
    let cumulative = Cumulative::new(weights, out.len())?;
    out.fill_with(|| cumulative.draw(rng));
    Ok(())
}

/// Samples without replacement. Each round draws as many as are still missing, and keeps the new ones. At least
/// `out.len()` weights must be positive.
pub fn weighted_distinct(rng: &mut Pcg64, weights: &[f64], out: &mut [u32]) -> Result<()> {
    let mut left = filled(0.0, weights.len())?;
    left.copy_from_slice(weights);
    let mut found = 0;
    while found < out.len() {
        let round = found..out.len();
        rng.aside(|rng| weighted(rng, &left, &mut out[found..]))?;
        for i in round {
            if std::mem::take(&mut left[out[i] as usize]) > 0.0 {
                out[found] = out[i];
                found += 1;
            }
        }
    }
    Ok(())
}

/// Checks that `weights` are valid and can give `distinct` different positions. If not, returns an index into the list
/// of messages in js/random/sampling.ts.
pub fn fault_in(weights: &[f64], tolerance: f64, distinct: usize) -> Option<usize> {
    // Summing in blocks keeps the rounding far under any tolerance.
    let sum: f64 = weights.chunks(4096).map(|block| block.iter().sum::<f64>()).sum();
    let faults = [
        sum.is_nan() || weights.iter().any(|&weight| weight < 0.0),
        (sum - 1.0).abs() > tolerance,
        distinct > 0 && weights.iter().filter(|&&weight| weight > 0.0).count() < distinct,
    ];
    faults.iter().position(|&found| found)
}
