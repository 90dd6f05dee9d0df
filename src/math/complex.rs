//! Complex functions, built from the real ones. The inverse functions use Kahan's forms, which keep the sign of zero
//! on each branch cut. Errors are a few ULP of the result's magnitude.

use crate::ir::{C, V, scalar};
use crate::math as real;
use num_complex::Complex64;
use std::f64::consts::PI;

pub fn abs(z: C) -> V {
    real::hypot(z.re, z.im)
}

pub fn sign(z: C) -> C {
    // An infinite part outweighs any finite one.
    let direction = z.map(|part| real::sign(part).only(part.is_infinite()));
    let z = z.unless(z.re.is_infinite() ^ z.im.is_infinite(), direction);
    let magnitude = abs(z);
    z.map(|part| (part / magnitude).only(magnitude.ne(0)))
}

/// A product that is zero if `factor` is, even for an infinite `scale`.
fn scaled(scale: V, factor: V) -> V {
    (scale * factor).unless(factor.eq(0) & !scale.is_finite(), factor)
}

pub fn exp(z: C) -> C {
    let (scale, (sin, cos)) = (real::exp(z.re), real::sin_cos(z.im));
    C::new(scale * cos, scaled(scale, sin)).map(|part| part.only(z.re.ne(f64::NEG_INFINITY)))
}

pub fn expm1(z: C) -> C {
    let (half_sin, (sin, cos)) = (real::sin(z.im * 0.5), real::sin_cos(z.im));
    C::new(real::expm1(z.re) * cos - half_sin * half_sin * 2, scaled(real::exp(z.re), sin))
}

/// `log z`, given also `re - 1` with all its bits, which decide the result near the unit circle.
fn log_with(z: C, excess: V) -> C {
    let magnitude = abs(z);
    let near = real::log1p(excess.mul_add(excess + 2, z.im * z.im)) * 0.5;
    C::new(real::log(magnitude).unless((magnitude - 1).abs().lt(0.3), near), real::atan2(z.im, z.re))
}

pub fn log(z: C) -> C {
    log_with(z, z.re - 1)
}

pub fn log1p(z: C) -> C {
    log_with(C::new(z.re + 1, z.im), z.re)
}

pub fn sqrt(z: C) -> C {
    let large = (z.re.abs() * 0.5 + abs(z) * 0.5).sqrt();
    let small = (z.im.abs() / (large + large)).only(large.ne(0)).unless(z.im.is_infinite(), large);
    let root = C::new(large, small).unless(z.re.lt(0), C::new(small, large));
    C::new(root.re, root.im.copysign(z.im))
}

pub fn power(a: C, b: C) -> C {
    fn exact(a: Complex64, b: Complex64) -> Complex64 {
        if b.im == 0.0 && b.re.fract() == 0.0 && b.re.abs() < 100.0 && (b.re >= 0.0 || a != Complex64::ZERO) {
            a.powi(b.re as i32)
        } else if a == Complex64::ZERO {
            if b.re > 0.0 { a } else { Complex64::new(f64::NAN, f64::NAN) }
        } else {
            let exponent = b * Complex64::new(a.re.hypot(a.im).ln(), a.im.atan2(a.re));
            Complex64::new(exponent.im.cos(), exponent.im.sin()) * exponent.re.exp()
        }
    }
    let re = scalar!("complex power", Float4, f64, |a, b, c, d| exact(Complex64::new(a, b), Complex64::new(c, d)).re);
    let im = scalar!("complex power", Float4, f64, |a, b, c, d| exact(Complex64::new(a, b), Complex64::new(c, d)).im);
    let parts = [a.re, a.im, b.re, b.im];
    C::new(V::call(re, &parts), V::call(im, &parts))
}

pub fn sinh(z: C) -> C {
    let (sin, cos) = real::sin_cos(z.im);
    C::new(scaled(cos, real::sinh(z.re)), scaled(real::cosh(z.re), sin))
}

pub fn cosh(z: C) -> C {
    let ((sin, cos), sinh) = (real::sin_cos(z.im), real::sinh(z.re));
    C::new(real::cosh(z.re) * cos, scaled(sinh, sin).unless(sinh.eq(0) & sin.is_nan(), sinh))
}

pub fn tanh(z: C) -> C {
    let (tan, sinh) = (real::tan(z.im), real::sinh(z.re));
    let (secant2, square) = (tan.mul_add(tan, 1), sinh * sinh);
    let divisor = secant2.mul_add(square, 1);
    let im = (tan / divisor).unless(z.im.eq(0), z.im);
    let saturated = z.re.abs().gt(z.re.pick(10, 22));
    C::new((secant2 * (square + 1).sqrt() * sinh / divisor).unless(saturated, real::sign(z.re)), im)
}

pub fn sin(z: C) -> C {
    sinh(z.times_i()).over_i()
}

pub fn cos(z: C) -> C {
    cosh(z.times_i())
}

pub fn tan(z: C) -> C {
    tanh(z.times_i()).over_i()
}

pub fn sinc(z: C) -> C {
    let angle = z.map(|part| part * PI);
    (sin(angle) / angle).unless(z.is_zero(), C::real(z.re.constant(1)))
}

/// `sqrt(1 - z)` and `sqrt(1 + z)`.
fn roots(z: C) -> (C, C) {
    (sqrt(C::new(1.0 - z.re, -z.im)), sqrt(C::new(z.re + 1, z.im)))
}

pub fn asin(z: C) -> C {
    let (minus, plus) = roots(z);
    C::new(real::atan2(z.re, (minus * plus).re), real::asinh((minus.conj() * plus).im))
}

pub fn acos(z: C) -> C {
    let (minus, plus) = roots(z);
    C::new(real::atan2(minus.re, plus.re) * 2, real::asinh((plus.conj() * minus).im))
}

pub fn atan(z: C) -> C {
    atanh(z.times_i()).over_i()
}

pub fn asinh(z: C) -> C {
    asin(z.times_i()).over_i()
}

pub fn acosh(z: C) -> C {
    let angle = acos(z);
    C::new(angle.im.abs(), angle.re.copysign(z.im))
}

pub fn atanh(z: C) -> C {
    let (x, below) = (z.re.abs(), 1.0 - z.re.abs());
    let distance = real::hypot(below, z.im);
    let re = real::log1p(x / distance * 4 / distance) * 0.25;
    let im = real::atan2(z.im * 2, below * (x + 1) - z.im * z.im) * 0.5;
    C::new(re.copysign(z.re), im)
}
