//! Cascades of filters in the transposed direct form II, computed in double precision.

use num_complex::Complex64;
use num_traits::Num;
use numlane_link::error::{Result, range_error};
use numlane_link::filled;
use std::array::from_fn;

/// Samples pass through every section in blocks of this many, which stay in the first-level cache.
const BLOCK: usize = 256;

/// An element of a signal, and the type that it is computed in.
pub trait Sample: Copy {
    type Wide: Wide;
    fn widen(self) -> Self::Wide;
    fn narrow(wide: Self::Wide) -> Self;
}

impl Sample for f32 {
    type Wide = f64;
    fn widen(self) -> f64 {
        self.into()
    }
    fn narrow(wide: f64) -> Self {
        wide as f32
    }
}

impl<T: Wide> Sample for T {
    type Wide = T;
    fn widen(self) -> T {
        self
    }
    fn narrow(wide: T) -> T {
        wide
    }
}

pub trait Wide: Num + Copy {
    /// Whether this type gets an unrolled loop for each low order. Complex signals are too rare to be worth that code.
    const UNROLLED: bool;
}

impl Wide for f64 {
    const UNROLLED: bool = true;
}

impl Wide for Complex64 {
    const UNROLLED: bool = false;
}

pub struct Cascade<T> {
    /// For each section, `order + 1` terms of the numerator and as many of the denominator, which starts with 1.
    rows: Vec<T>,
    sections: usize,
    order: usize,
    is_recursive: bool,
}

impl<T: Wide> Cascade<T> {
    pub fn new(given: &[T], nb: usize, na: usize) -> Result<Self> {
        let (terms, sections) = (nb.max(na), given.len() / (nb + na));
        let mut rows = filled(T::zero(), 2 * terms * sections)?;
        for (row, given) in rows.chunks_mut(2 * terms).zip(given.chunks(nb + na)) {
            let (b, a) = given.split_at(nb);
            if a[0].is_zero() {
                return Err(range_error!("the first coefficient of a denominator cannot be 0"));
            }
            for (half, given) in row.chunks_mut(terms).zip([b, a]) {
                half.iter_mut().zip(given).for_each(|(term, &value)| *term = value / a[0]);
            }
        }
        Ok(Self { rows, sections, order: terms - 1, is_recursive: na > 1 })
    }

    /// Filters each line of `x`. If `zi` and `zf` are empty, each line starts from a zero state.
    pub fn run<S: Sample<Wide = T>>(&self, lines: usize, x: &[S], zi: &[T], y: &mut [S], zf: &mut [T]) -> Result<()> {
        let (order, n) = (self.order, x.len().checked_div(lines).unwrap_or(0));
        let with_state = if zi.is_empty() { 0 } else { self.sections };
        // `convolve` needs room for a block after the state.
        let mut state = filled(T::zero(), self.sections * order + if self.is_recursive { 0 } else { BLOCK })?;
        let mut buffer = [T::zero(); BLOCK];
        for line in 0..lines {
            let place = |section: usize| (section * lines + line) * order;
            state.fill(T::zero());
            for section in 0..with_state {
                state[section * order..][..order].copy_from_slice(&zi[place(section)..][..order]);
            }
            for (from, to) in x[line * n..][..n].chunks(BLOCK).zip(y[line * n..][..n].chunks_mut(BLOCK)) {
                let block = &mut buffer[..from.len()];
                block.iter_mut().zip(from).for_each(|(wide, sample)| *wide = sample.widen());
                self.filter_block(&mut state, block);
                to.iter_mut().zip(block).for_each(|(sample, wide)| *sample = S::narrow(*wide));
            }
            for section in 0..with_state {
                zf[place(section)..][..order].copy_from_slice(&state[section * order..][..order]);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn filter_block(&self, state: &mut [T], block: &mut [T]) {
        let order = self.order;
        if !self.is_recursive {
            return convolve(&self.rows[..=order], state, block);
        }
        // A section is limited by the latency of its own feedback, so several in one loop take little longer than one.
        let together = if T::UNROLLED && order == 2 { 4 } else { 1 };
        for (rows, z) in self.rows.chunks(together * 2 * (order + 1)).zip(state.chunks_mut(together * order)) {
            match (T::UNROLLED, order, z.len() / order) {
                (true, 1, _) => unrolled::<T, 1, 1>(rows, z, block),
                (true, 2, 1) => unrolled::<T, 2, 1>(rows, z, block),
                (true, 2, 2) => unrolled::<T, 2, 2>(rows, z, block),
                (true, 2, 3) => unrolled::<T, 2, 3>(rows, z, block),
                (true, 2, 4) => unrolled::<T, 2, 4>(rows, z, block),
                (true, 3, _) => unrolled::<T, 3, 1>(rows, z, block),
                (true, 4, _) => unrolled::<T, 4, 1>(rows, z, block),
                (true, 5, _) => unrolled::<T, 5, 1>(rows, z, block),
                (true, 6, _) => unrolled::<T, 6, 1>(rows, z, block),
                (true, 7, _) => unrolled::<T, 7, 1>(rows, z, block),
                (true, 8, _) => unrolled::<T, 8, 1>(rows, z, block),
                _ => block.iter_mut().for_each(|sample| *sample = step(rows, z, *sample)),
            }
        }
    }
}

/// One sample through one section.
#[inline(always)]
fn step<T: Wide>(row: &[T], z: &mut [T], x: T) -> T {
    let order = z.len();
    let (b, a) = (&row[..order + 1], &row[order + 1..][..order + 1]);
    let y = z[0] + b[0] * x;
    for k in 1..order {
        z[k - 1] = z[k] + b[k] * x - a[k] * y;
    }
    z[order - 1] = b[order] * x - a[order] * y;
    y
}

/// The sizes are constants, so that the loop can keep the state in registers.
#[inline(never)]
fn unrolled<T: Wide, const ORDER: usize, const SECTIONS: usize>(rows: &[T], state: &mut [T], block: &mut [T]) {
    let width = 2 * (ORDER + 1);
    let rows = &rows[..SECTIONS * width];
    let mut z: [[T; ORDER]; SECTIONS] = from_fn(|section| from_fn(|k| state[section * ORDER + k]));
    for sample in block {
        *sample = (0..SECTIONS).fold(*sample, |x, section| step(&rows[section * width..], &mut z[section], x));
    }
    state.copy_from_slice(z.as_flattened());
}

/// An FIR filter. It has no feedback, so a NaN affects only the outputs whose window holds it. `sums` is the state,
/// followed by room for a block.
fn convolve<T: Wide>(b: &[T], sums: &mut [T], block: &mut [T]) {
    let (order, n) = (b.len() - 1, block.len());
    sums[order..].fill(T::zero());
    for (delay, &tap) in b.iter().enumerate().rev() {
        sums[delay..].iter_mut().zip(&*block).for_each(|(sum, &x)| *sum = *sum + tap * x);
    }
    block.copy_from_slice(&sums[..n]);
    sums.copy_within(n..n + order, 0);
}
