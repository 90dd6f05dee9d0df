//! Transforms of real data. An even length is packed into a complex transform of half the length.
//!
//! The realfft crate does the same, but its planner pulls in rustfft's scalar kernels, which would add 100 KB gzipped
//! to every app.

use bytemuck::{cast_slice, cast_slice_mut};
use numlane_link::error::Result;
use numlane_link::filled;
use rustfft::num_complex::Complex;
use rustfft::{Fft, FftDirection};
use std::f64::consts::TAU;
use std::sync::Arc;

use crate::Float;

/// The forward transform takes `len` real numbers to `len / 2 + 1` complex ones. The inverse goes the other way.
pub struct RealPlan<T> {
    len: usize,
    complex: Arc<dyn Fft<T>>,
    /// For an even length, the twiddle factors of frequencies 1 to `len / 4`, times -i (or times i for the inverse).
    turns: Vec<Complex<T>>,
}

impl<T: Float> RealPlan<T> {
    pub fn complex_len(len: usize) -> usize {
        if len.is_multiple_of(2) { len / 2 } else { len }
    }

    pub fn new(len: usize, complex: Arc<dyn Fft<T>>) -> Result<Self> {
        let side = if complex.fft_direction() == FftDirection::Forward { -1.0 } else { 1.0 };
        let mut turns = filled(Complex::default(), if len.is_multiple_of(2) { len / 4 } else { 0 })?;
        for (k, turn) in (1..).zip(&mut turns) {
            let (sin, cos) = (TAU * f64::from(k) / len as f64).sin_cos();
            *turn = Complex::new(T::of(-sin), T::of(side * cos));
        }
        Ok(Self { len, complex, turns })
    }

    pub fn scratch_len(&self) -> usize {
        match self.len % 2 {
            0 => self.len / 2 + self.complex.get_immutable_scratch_len(),
            _ => self.len + self.complex.get_inplace_scratch_len(),
        }
    }

    /// Converts between the half-length complex spectrum and the real spectrum, by the same butterflies in both
    /// directions. It skips element 0, and multiplies real parts by `scale.re` and imaginary parts by `scale.im`.
    fn untangle(&self, values: &mut [Complex<T>], scale: Complex<T>) {
        let mix = |a: Complex<T>, b: Complex<T>, turn: &Complex<T>| {
            let (even, odd) = (a + b.conj(), (a - b.conj()) * turn);
            [even + odd, (even - odd).conj()].map(|z| Complex::new(z.re * scale.re, z.im * scale.im))
        };
        let (low, high) = values[1..].split_at_mut((self.len / 2 - 1) / 2);
        for ((a, b), turn) in low.iter_mut().zip(high.iter_mut().rev()).zip(&self.turns) {
            [*a, *b] = mix(*a, *b, turn);
        }
        if high.len() > low.len() {
            high[0] = mix(high[0], high[0], &self.turns[low.len()])[0];
        }
    }

    /// Multiplies the real parts of the result by `scale.re`, and the imaginary parts by `scale.im`.
    pub fn forward(&self, input: &[T], output: &mut [Complex<T>], scale: Complex<T>, scratch: &mut [Complex<T>]) {
        let half = self.len / 2;
        if self.len % 2 == 1 {
            let (line, scratch) = scratch.split_at_mut(self.len);
            line.iter_mut().zip(input).for_each(|(z, &x)| *z = x.into());
            self.complex.process_with_scratch(line, scratch);
            output.iter_mut().zip(line).for_each(|(to, z)| *to = Complex::new(z.re * scale.re, z.im * scale.im));
            output[0].im = T::zero();
            return;
        }
        self.complex.process_immutable_with_scratch(cast_slice(input), &mut output[..half], scratch);
        self.untangle(&mut output[..half], scale * T::of(0.5));
        let Complex { re, im } = output[0];
        (output[0], output[half]) = (((re + im) * scale.re).into(), ((re - im) * scale.re).into());
    }

    /// Multiplies the real parts of the input by `scale.re`, and the imaginary parts by `scale.im`. As in NumPy, it
    /// ignores the imaginary parts that Hermitian symmetry requires to be zero.
    pub fn inverse(&self, input: &[Complex<T>], output: &mut [T], scale: Complex<T>, scratch: &mut [Complex<T>]) {
        let half = self.len / 2;
        let (line, scratch) = scratch.split_at_mut(self.complex.len());
        line.iter_mut().zip(input).for_each(|(to, z)| *to = Complex::new(z.re * scale.re, z.im * scale.im));
        if self.len % 2 == 1 {
            let (low, high) = line.split_at_mut(half + 1);
            low[0].im = T::zero();
            high.iter_mut().rev().zip(&low[1..]).for_each(|(mirror, z)| *mirror = z.conj());
            self.complex.process_with_scratch(line, scratch);
            output.iter_mut().zip(line).for_each(|(x, z)| *x = z.re);
            return;
        }
        self.untangle(line, Complex::new(T::one(), T::one()));
        let (first, last) = (line[0].re, input[half].re * scale.re);
        line[0] = Complex::new(first + last, first - last);
        self.complex.process_immutable_with_scratch(line, cast_slice_mut(output), scratch);
    }
}
