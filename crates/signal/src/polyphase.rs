//! Upsampling, filtering and downsampling in one pass, which computes only the samples that are kept.

use num_traits::Num;
use numlane_link::error::Result;
use numlane_link::filled;

#[derive(Clone, Copy)]
pub struct Rates {
    pub up: usize,
    pub down: usize,
    /// The place of the first result in the upsampled and filtered signal.
    pub offset: i64,
}

/// Sums in eight independent lanes, so that the loop compiles to SIMD.
fn dot<T: Num + Copy>(a: &[T], b: &[T]) -> T {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [T::zero(); 8];
    for (a, b) in a.iter().zip(b) {
        lanes = std::array::from_fn(|i| lanes[i] + a[i] * b[i]);
    }
    let half: [T; 4] = std::array::from_fn(|i| lanes[i] + lanes[i + 4]);
    a_rest.iter().zip(b_rest).fold((half[0] + half[2]) + (half[1] + half[3]), |sum, (&a, &b)| sum + a * b)
}

pub fn resample<T: Num + Copy>(h: &[T], rates: Rates, lines: usize, x: &[T], y: &mut [T]) -> Result<()> {
    let Rates { up, down, offset } = rates;
    // The row for phase `p` holds the taps `p`, `p + up`, … reversed, so that each result is a dot product with
    // consecutive samples.
    let width = h.len().div_ceil(up);
    let mut phases = filled(T::zero(), width * up.min(h.len()))?;
    for (phase, row) in phases.chunks_mut(width).enumerate() {
        row.iter_mut().rev().zip(h[phase..].iter().step_by(up)).for_each(|(slot, &tap)| *slot = tap);
    }
    let (n, made) = (x.len() / lines, y.len() / lines);
    let (stride, phase_step) = ((down / up) as i64, down % up);
    for (x, y) in x.chunks(n).zip(y.chunks_mut(made)) {
        let mut start = offset.div_euclid(up as i64) + 1 - width as i64;
        let mut phase = offset.rem_euclid(up as i64) as usize;
        for result in y {
            let (from, to) = (start.max(0), (start + width as i64).min(n as i64));
            *result = if from < to && phase < h.len() {
                let samples = &x[from as usize..to as usize];
                dot(&phases[phase * width + (from - start) as usize..][..samples.len()], samples)
            } else {
                T::zero()
            };
            phase += phase_step;
            let carries = phase >= up;
            phase -= if carries { up } else { 0 };
            start += stride + i64::from(carries);
        }
    }
    Ok(())
}
