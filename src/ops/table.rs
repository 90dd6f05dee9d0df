//! One row for each elementwise operation. JavaScript finds a row by its name.

use super::Body::{self, Four, Missing, One, Two};
use super::Rule::{self, *};
use super::{Op, exact};
use crate::ir::{C, Class, V, scalar};
use crate::math::{self, activation, bessel, complex, division, representation};
use std::f64::consts::{LN_2, LOG2_E, LOG10_E, PI};

const fn op(name: &'static str, rule: Rule) -> Op {
    Op { name, rule, cost: 1, boolean: Missing, integer: Missing, float: Missing, complex: Missing, exact: None }
}

impl Op {
    const fn boolean(self, boolean: Body<V>) -> Op {
        Op { boolean, ..self }
    }

    const fn integer(self, integer: Body<V>) -> Op {
        Op { integer, ..self }
    }

    const fn float(self, float: Body<V>) -> Op {
        Op { float, ..self }
    }

    const fn complex(self, complex: Body<C>) -> Op {
        Op { complex, ..self }
    }

    const fn exact(self, function: exact::Function) -> Op {
        Op { exact: Some(function), ..self }
    }

    /// Marks an operation that is worth storing rather than computing twice.
    const fn costly(self) -> Op {
        Op { cost: 8, ..self }
    }

    /// One body for integers and floats.
    const fn real(self, body: Body<V>) -> Op {
        self.integer(body).float(body)
    }

    /// One body for bools and integers.
    const fn bits(self, body: Body<V>) -> Op {
        self.boolean(body).integer(body)
    }
}

const fn real_function(name: &'static str, body: fn(V) -> V) -> Op {
    op(name, Float).float(One(body)).costly()
}

const fn analytic(name: &'static str, real: fn(V) -> V, complex: fn(C) -> C) -> Op {
    real_function(name, real).complex(One(complex))
}

const fn rounding(name: &'static str, body: fn(V) -> V) -> Op {
    op(name, Promote).bits(One(|x| x)).float(One(body))
}

/// A function that SciPy's xsf library computes one element at a time.
macro_rules! special {
    ($name:literal, |$x:ident| $body:expr) => {
        real_function($name, |x| V::call(scalar!($name, Float1, f64, |$x| $body), &[x]))
    };
    ($name:literal, $function:ident) => {
        special!($name, |x| xsf::$function(x))
    };
}

/// A real or boolean result of a complex body.
fn only(value: V) -> C {
    C::new(value, value)
}

fn never(x: V) -> V {
    x.ne(x)
}

fn reciprocal(z: C) -> C {
    C::real(z.re.constant(1)) / z
}

fn zero_where(mask: V, z: C) -> C {
    z.map(|part| part.unless(mask, 0))
}

/// Shifts by each set bit of the count in turn, as SIMD has no shift with a count for each lane.
fn shift(x: V, count: V, by: fn(V, u32) -> V) -> V {
    let width = x.lane().bits();
    let stages = (0..width.ilog2()).map(|bit| 1u32 << bit);
    let shifted = stages.fold(x, |x, step| x.unless((count & f64::from(step)).ne(0), by(x, step)));
    shifted.unless(count.reinterpret(Class::Unsigned).ge(f64::from(width)), by(by(x, width - 1), 1))
}

/// xsf sums a slow series within 0.3 of the root at -0.504, for a relative accuracy that matters only right beside it.
fn digamma(x: f64) -> f64 {
    if (0.01..0.31).contains(&(x + 0.504).abs()) { xsf::digamma(x + 1.0) - 1.0 / x } else { xsf::digamma(x) }
}

/// For the gradient of `digamma`. The reflection keeps the series short for any negative `x`.
fn trigamma(x: f64) -> f64 {
    if x < 0.0 { (PI / (PI * x).sin()).powi(2) - xsf::zeta(2.0, 1.0 - x) } else { xsf::zeta(2.0, x) }
}

fn is_close(distance: V, reference: V, relative: V, absolute: V) -> V {
    distance.le(absolute + relative * reference) & reference.is_finite()
}

fn replace_non_finite(x: V, nan: V, high: V, low: V) -> V {
    x.unless(x.is_infinite(), x.gt(0).select(high, low)).unless(x.is_nan(), nan)
}

#[rustfmt::skip]
pub const TABLE: &[Op] = &[
    op("astype", Cast),
    op("where", Select),

    op("add", Promote).boolean(Two(|a, b| a | b)).real(Two(|a, b| a + b)).complex(Two(|a, b| a + b))
        .exact(i128::checked_add),
    op("subtract", Signed).real(Two(|a, b| a - b)).complex(Two(|a, b| a - b)).exact(i128::checked_sub),
    op("multiply", Promote).boolean(Two(|a, b| a & b)).real(Two(|a, b| a * b)).complex(Two(|a, b| a * b))
        .exact(i128::checked_mul),
    op("multiplyNoNan", Promote).boolean(Two(|a, b| a & b)).real(Two(|a, b| (a * b).only(b.ne(0))))
        .complex(Two(|a, b| zero_where(b.is_zero(), a * b))).exact(i128::checked_mul),
    op("divide", Float).float(Two(|a, b| a / b)).complex(Two(|a, b| a / b)),
    op("divideNoNan", Float).float(Two(|a, b| (a / b).only(b.ne(0))))
        .complex(Two(|a, b| zero_where(b.is_zero(), a / b))),
    op("floorDivide", Promote).integer(Two(division::integer_floor_divide)).float(Two(division::floor_divide))
        .exact(exact::floor_divide).costly(),
    op("truncateDivide", Promote).integer(Two(division::integer_quotient)).float(Two(|a, b| (a / b).trunc()))
        .exact(i128::checked_div),
    op("mod", Promote).integer(Two(division::integer_modulo)).float(Two(division::modulo))
        .exact(exact::modulo).costly(),
    op("fmod", Promote).integer(Two(division::integer_fmod)).float(Two(division::fmod))
        .exact(i128::checked_rem).costly(),
    op("power", Promote).integer(Two(math::integer_power)).float(Two(math::power)).complex(Two(complex::power))
        .exact(exact::power).costly(),
    op("maximum", Strong).boolean(Two(|a, b| a | b)).integer(Two(V::max)).float(Two(math::maximum))
        .complex(Two(|a, b| b.unless(a.is_nan() | (b.le(a) & !b.is_nan()), a))).exact(|a, b| Some(a.max(b))),
    op("minimum", Strong).boolean(Two(|a, b| a & b)).integer(Two(V::min)).float(Two(math::minimum))
        .complex(Two(|a, b| b.unless(a.is_nan() | (a.le(b) & !b.is_nan()), a))).exact(|a, b| Some(a.min(b))),

    op("fmax", Strong).boolean(Two(|a, b| a | b)).integer(Two(V::max)).float(Two(|a, b| a.max(b).unless(a.is_nan(), b)))
        .complex(Two(|a, b| b.unless(b.is_nan() | (b.le(a) & !a.is_nan()), a))).exact(|a, b| Some(a.max(b))),
    op("fmin", Strong).boolean(Two(|a, b| a & b)).integer(Two(V::min)).float(Two(|a, b| a.min(b).unless(a.is_nan(), b)))
        .complex(Two(|a, b| b.unless(b.is_nan() | (a.le(b) & !a.is_nan()), a))).exact(|a, b| Some(a.min(b))),
    op("gcd", Bitwise).integer(Two(division::gcd)).costly(),
    op("hypot", Float).float(Two(math::hypot)).costly(),
    op("heaviside", Float).float(Two(|x, middle| math::sign(x).max(0).unless(x.eq(0), middle))),

    op("copysign", Float).float(Two(V::copysign)),
    op("signbit", Test).integer(One(|x| x.lt(0))).float(One(|x| x.to_bits().lt(0))),
    op("nextafter", Neighbour),
    op("ldexp", Float).float(Two(representation::ldexp)),
    op("mantissa", Float).float(One(|x| representation::frexp(x).0)),
    op("exponent", Float).float(One(|x| representation::frexp(x).1)),
    op("fraction", Float).float(One(representation::fraction)),
    op("bitwiseCount", Bitwise).integer(One(representation::bit_count)),
    op("nanToNum", Float).float(Four(replace_non_finite))
        .complex(Four(|z, nan, high, low| z.map(|part| replace_non_finite(part, nan.re, high.re, low.re)))),
    op("replaceNan", Promote).float(Two(|x, other| x.unless(x.is_nan(), other)))
        .complex(Two(|z, other| z.unless(z.is_nan(), other))),

    op("negative", Signed).real(One(|x| -x)).complex(One(|z| z.map(|part| -part))).exact(|a, _| Some(-a)),
    op("positive", Signed).real(One(|x| x)).complex(One(|z| z)),
    op("absolute", Magnitude).boolean(One(|x| x)).real(One(V::abs)).complex(One(|z| only(complex::abs(z))))
        .exact(|a, _| Some(a.abs())),
    op("squaredMagnitude", Magnitude).real(One(|x| x * x)).complex(One(|z| only(z.re * z.re + z.im * z.im)))
        .exact(|a, _| a.checked_mul(a)),
    op("angle", Magnitude).float(One(|x| math::atan2(x.constant(0), x)))
        .complex(One(|z| only(math::atan2(z.im, z.re)))),
    op("sign", Signed).real(One(math::sign)).complex(One(complex::sign)),
    op("conjugate", Promote).real(One(|x| x)).complex(One(C::conj)),
    op("square", Promote).real(One(|x| x * x)).complex(One(|z| z * z)).exact(|a, _| a.checked_mul(a)),
    rounding("floor", V::floor),
    rounding("ceil", V::ceil),
    rounding("trunc", V::trunc),
    op("rint", Float).float(One(V::nearest)).complex(One(|z| z.map(V::nearest))),
    op("fabs", Float).float(One(V::abs)),

    analytic("reciprocal", |x| 1.0 / x, reciprocal),
    analytic("reciprocalNoNan", |x| (1.0 / x).only(x.ne(0)), |z| zero_where(z.is_zero(), reciprocal(z))),
    analytic("sqrt", V::sqrt, complex::sqrt),
    analytic("rsqrt", |x| 1.0 / x.sqrt(), |z| reciprocal(complex::sqrt(z))),
    real_function("cbrt", math::cbrt),
    analytic("exp", math::exp, complex::exp),
    analytic("exp2", math::exp2, |z| complex::exp(z.map(|part| part * LN_2))),
    analytic("expm1", math::expm1, complex::expm1),
    analytic("log", math::log, complex::log),
    analytic("log2", math::log2, |z| complex::log(z).map(|part| part * LOG2_E)),
    analytic("log10", math::log10, |z| complex::log(z).map(|part| part * LOG10_E)),
    analytic("log1p", math::log1p, complex::log1p),
    op("logaddexp", Float).float(Two(|a, b| math::log_add(a, b, math::exp, math::log1p))).costly(),
    op("logaddexp2", Float).float(Two(|a, b| math::log_add(a, b, math::exp2, |x| math::log1p(x) * LOG2_E))).costly(),
    analytic("sin", math::sin, complex::sin),
    analytic("cos", math::cos, complex::cos),
    analytic("tan", math::tan, complex::tan),
    analytic("arcsin", math::asin, complex::asin),
    analytic("arccos", math::acos, complex::acos),
    analytic("arctan", math::atan, complex::atan),
    op("arctan2", Float).float(Two(math::atan2)).costly(),
    analytic("sinh", math::sinh, complex::sinh),
    analytic("cosh", math::cosh, complex::cosh),
    analytic("tanh", math::tanh, complex::tanh),
    analytic("arcsinh", math::asinh, complex::asinh),
    analytic("arccosh", math::acosh, complex::acosh),
    analytic("arctanh", math::atanh, complex::atanh),
    analytic("sinc", math::sinc, complex::sinc),
    real_function("deg2rad", |x| x * (PI / 180.0)),
    real_function("rad2deg", |x| x * (180.0 / PI)),

    op("equal", Compare).real(Two(V::eq)).complex(Two(|a, b| only(a.eq(b)))),
    op("notEqual", Compare).real(Two(V::ne)).complex(Two(|a, b| only(!a.eq(b)))),
    op("less", Compare).real(Two(V::lt)).complex(Two(|a, b| only(a.lt(b)))),
    op("lessEqual", Compare).real(Two(V::le)).complex(Two(|a, b| only(a.le(b)))),
    op("greater", Compare).real(Two(V::gt)).complex(Two(|a, b| only(b.lt(a)))),
    op("greaterEqual", Compare).real(Two(V::ge)).complex(Two(|a, b| only(b.le(a)))),
    op("isnan", Test).real(One(V::is_nan)).complex(One(|z| only(z.is_nan()))),
    op("isinf", Test).integer(One(never)).float(One(V::is_infinite))
        .complex(One(|z| only(z.re.is_infinite() | z.im.is_infinite()))),
    op("isfinite", Test).integer(One(|x| !never(x))).float(One(V::is_finite))
        .complex(One(|z| only(z.re.is_finite() & z.im.is_finite()))),
    op("isclose", Test).float(Four(|a, b, rtol, atol| is_close((a - b).abs(), b.abs(), rtol, atol) | a.eq(b)))
        .complex(Four(|a, b, rtol, atol| {
            only(is_close(complex::abs(a - b), complex::abs(b), rtol.re, atol.re) | a.eq(b))
        })),

    op("logicalAnd", Logical).boolean(Two(|a, b| a & b)),
    op("logicalOr", Logical).boolean(Two(|a, b| a | b)),
    op("logicalXor", Logical).boolean(Two(|a, b| a ^ b)),
    op("logicalNot", Logical).boolean(One(|x| !x)),
    op("bitwiseAnd", Bitwise).bits(Two(|a, b| a & b)).exact(|a, b| Some(a & b)),
    op("bitwiseOr", Bitwise).bits(Two(|a, b| a | b)).exact(|a, b| Some(a | b)),
    op("bitwiseXor", Bitwise).bits(Two(|a, b| a ^ b)).exact(|a, b| Some(a ^ b)),
    op("invert", Bitwise).bits(One(|x| !x)),
    op("leftShift", Bitwise).integer(Two(|x, count| shift(x, count, |x, step| x << step))),
    op("rightShift", Bitwise).integer(Two(|x, count| shift(x, count, |x, step| x >> step))),

    real_function("sigmoid", activation::sigmoid),
    real_function("logSigmoid", |x| -activation::softplus(-x)),
    real_function("softplus", activation::softplus),
    real_function("softsign", activation::softsign),
    op("relu", Promote).boolean(One(|x| x)).real(One(|x| x.max(0))),
    op("relu6", Promote).boolean(One(|x| x)).real(One(|x| x.max(0).min(6))),
    op("leakyRelu", Float).float(Two(|x, alpha| x.unless(x.lt(0), x * alpha))),
    real_function("elu", activation::elu),
    real_function("selu", activation::selu),
    real_function("gelu", activation::gelu),
    real_function("approximateGelu", activation::approximate_gelu),
    op("swish", Float).float(Two(activation::swish)).costly(),

    real_function("erf", math::erf),
    real_function("erfc", math::erfc),
    real_function("ndtr", math::ndtr),
    real_function("logNdtr", math::log_ndtr),
    real_function("logNdtrSlope", math::log_ndtr_slope),
    special!("erfinv", erfinv),
    special!("erfcinv", erfcinv),
    special!("ndtri", ndtri),
    special!("lgamma", gammaln),
    special!("digamma", |x| digamma(x)),
    special!("trigamma", |x| trigamma(x)),
    // For `i0`, its gradient and `kaiser`. crates/special has the other Bessel functions.
    real_function("besselI0", bessel::i0),
    real_function("besselI1", bessel::i1),
];
