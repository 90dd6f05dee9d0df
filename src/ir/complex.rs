//! Complex values, as pairs of real ones.

use super::V;
use std::ops;

#[derive(Clone, Copy)]
pub struct C {
    pub re: V,
    pub im: V,
}

impl C {
    pub fn new(re: V, im: V) -> C {
        C { re, im }
    }

    pub fn real(re: V) -> C {
        C::new(re, re.constant(0))
    }

    pub fn map(self, f: impl Fn(V) -> V) -> C {
        C::new(f(self.re), f(self.im))
    }

    pub fn conj(self) -> C {
        C::new(self.re, -self.im)
    }

    pub fn times_i(self) -> C {
        C::new(-self.im, self.re)
    }

    pub fn over_i(self) -> C {
        C::new(self.im, -self.re)
    }

    pub fn is_nan(self) -> V {
        self.re.is_nan() | self.im.is_nan()
    }

    pub fn is_zero(self) -> V {
        self.re.eq(0) & self.im.eq(0)
    }

    pub fn eq(self, other: C) -> V {
        self.re.eq(other.re) & self.im.eq(other.im)
    }

    /// NumPy orders complex numbers by real part, then imaginary part.
    pub fn lt(self, other: C) -> V {
        (self.re.lt(other.re) & !(self.im.is_nan() | other.im.is_nan())) | (self.re.eq(other.re) & self.im.lt(other.im))
    }

    pub fn le(self, other: C) -> V {
        self.lt(other) | self.eq(other)
    }

    /// This value, but `replacement` where `mask` is set.
    pub fn unless(self, mask: V, replacement: C) -> C {
        C::new(self.re.unless(mask, replacement.re), self.im.unless(mask, replacement.im))
    }
}

impl ops::Add for C {
    type Output = C;

    fn add(self, other: C) -> C {
        C::new(self.re + other.re, self.im + other.im)
    }
}

impl ops::Sub for C {
    type Output = C;

    fn sub(self, other: C) -> C {
        C::new(self.re - other.re, self.im - other.im)
    }
}

impl ops::Mul for C {
    type Output = C;

    fn mul(self, other: C) -> C {
        C::new(self.re * other.re - self.im * other.im, self.re * other.im + self.im * other.re)
    }
}

impl ops::Div for C {
    type Output = C;

    /// Smith's method, which divides through by the divisor's larger part so that nothing overflows early.
    fn div(self, other: C) -> C {
        let tall = other.re.abs().lt(other.im.abs());
        let (a, b) = (self.unless(tall, self.over_i()), other.unless(tall, other.over_i()));
        let ratio = b.im / b.re;
        let scale = b.re + b.im * ratio;
        let quotient = C::new((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale);
        quotient.unless(other.is_zero(), self.map(|part| part / 0.0))
    }
}
