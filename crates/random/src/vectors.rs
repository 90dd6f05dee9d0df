//! Multivariate distributions. Each draw is one row of the output.

use crate::binomial::Binomial;
use crate::gamma::{Beta, Gamma};
use crate::hypergeometric::Hypergeometric;
use crate::integers::{is_count, up_to_masked};
use crate::pcg::Pcg64;
use numlane_link::error::Result;
use numlane_link::filled;

/// Draws gamma variates and divides them by their sum. No `alpha` may be negative.
pub fn dirichlet(rng: &mut Pcg64, alpha: &[f64], out: &mut [f64]) -> Result<()> {
    if alpha.iter().all(|&a| a < 0.1) {
        return break_sticks(rng, alpha, out);
    }
    let mut gammas = filled(Gamma::new(1.0), alpha.len())?;
    gammas.iter_mut().zip(alpha).for_each(|(gamma, &a)| *gamma = Gamma::new(a));
    for row in out.chunks_mut(alpha.len()) {
        row.iter_mut().zip(&gammas).for_each(|(x, gamma)| *x = gamma.draw_outlined(rng));
        let scale = row.iter().sum::<f64>().recip();
        row.iter_mut().for_each(|x| *x *= scale);
    }
    Ok(())
}

/// Stick-breaking: each component takes a beta-distributed share of what is left. It is used for small shapes, where
/// every gamma variate could underflow.
fn break_sticks(rng: &mut Pcg64, alpha: &[f64], out: &mut [f64]) -> Result<()> {
    out.fill(0.0);
    let mut sums = filled(0.0, alpha.len() + 1)?;
    (0..alpha.len()).rev().for_each(|i| sums[i] = sums[i + 1] + alpha[i]);
    if sums[0] == 0.0 {
        return Ok(());
    }
    let last = alpha.len() - 1;
    for row in out.chunks_mut(alpha.len()) {
        let mut left = 1.0;
        for i in (0..last).take_while(|&i| sums[i] > 0.0) {
            // `abs` turns -0 into 0. With -0 the exponent `1 / a` is -∞, and Jöhnk's method would reject every draw.
            let share = Beta::new(alpha[i].abs(), sums[i + 1]).draw(rng);
            row[i] = left * share;
            left *= 1.0 - share;
        }
        row[last] = left;
    }
    Ok(())
}

/// If the parameters are invalid, returns an index into the list of messages in js/random/vectors.ts.
pub fn multinomial_fault(trials: &[f64], chances: &[f64], width: usize) -> Option<usize> {
    let faults = [
        !trials.iter().all(|&n| is_count(n)),
        !chances.iter().all(|p| (0.0..=1.0).contains(p)),
        chances.chunks(width).any(|row| compensated_sum(&row[..width - 1]) > 1.0 + 1e-12),
    ];
    faults.iter().position(|&found| found)
}

/// Kahan summation.
fn compensated_sum(terms: &[f64]) -> f64 {
    let add = |(sum, lost): (f64, f64), term: &f64| (sum + (term - lost), sum + (term - lost) - sum - (term - lost));
    terms.iter().fold((0.0, 0.0), add).0
}

/// Each outcome takes a binomial share of the trials that are left. `trials` and the rows of `chances` are cycled.
pub fn multinomial(rng: &mut Pcg64, trials: &[f64], chances: &[f64], width: usize, out: &mut [i64]) -> Result<()> {
    out.fill(0);
    // Cache the binomials: the same trials and probability recur across rows, and setup costs more than a draw.
    let mut prepared = filled(((0, 0.0), Binomial::new(0.0, 0.0)), (out.len() / 32).min(1024).next_power_of_two())?;
    let mask = prepared.len() - 1;
    for ((row, chances), &n) in out.chunks_mut(width).zip(chances.chunks(width).cycle()).zip(trials.iter().cycle()) {
        let (mut left, mut chance_left) = (n as i64, 1.0);
        for (outcome, (count, chance)) in row[..width - 1].iter_mut().zip(chances).enumerate() {
            if left == 0 {
                break;
            }
            let share = (chance / chance_left).min(1.0);
            let (key, binomial) = &mut prepared[(left as usize).wrapping_mul(width).wrapping_add(outcome) & mask];
            if *key != (left, share) {
                (*key, *binomial) = ((left, share), Binomial::new(left as f64, share));
            }
            *count = binomial.draw(rng);
            left -= *count;
            chance_left -= chance;
        }
        row[width - 1] = left;
    }
    Ok(())
}

/// The multivariate hypergeometric distribution: counts the colors in a sample of `sample` items. `total` is the sum of
/// `colors`, and is under `ITEM_LIMIT`.
/// If `by_items`, it shuffles a list of every item; otherwise each color takes a hypergeometric share.
pub fn colors(rng: &mut Pcg64, colors: &[f64], total: u32, sample: u32, by_items: bool, out: &mut [i64]) -> Result<()> {
    out.fill(0);
    let drawn = sample.min(total - sample);
    let mut items = filled(0u32, if by_items { total as usize } else { 0 })?;
    let labels = colors.iter().zip(0..).flat_map(|(&count, label)| std::iter::repeat_n(label, count as usize));
    items.iter_mut().zip(labels).for_each(|(item, label)| *item = label);
    for row in out.chunks_mut(colors.len().max(1)) {
        if by_items {
            for i in 0..drawn {
                items.swap(i as usize, (i + up_to_masked(total - 1 - i, rng)) as usize);
                row[items[i as usize] as usize] += 1;
            }
        } else {
            let (mut left, mut others, last) = (drawn, total, colors.len() - 1);
            for (count, &color) in row[..last].iter_mut().zip(colors) {
                others -= color as u32;
                let taken = Hypergeometric::new(color as u32, others, left).draw(rng);
                *count = taken.into();
                left -= taken;
            }
            row[last] = left.into();
        }
        if drawn < sample {
            row.iter_mut().zip(colors).for_each(|(count, &color)| *count = color as i64 - *count);
        }
    }
    Ok(())
}
