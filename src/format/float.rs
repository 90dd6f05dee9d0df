//! The text of floats: as few digits as identify each one in its own dtype.

use crate::dtype::DType::{self, *};
use half::{bf16, f16};

/// The most digits after the point within an array.
const PRECISION: usize = 8;

fn round_to(dtype: DType, value: f64) -> f64 {
    match dtype {
        BF16 => bf16::from_f64(value).to_f64(),
        F16 => f16::from_f64(value).to_f64(),
        F32 => (value as f32).into(),
        _ => value,
    }
}

/// A finite number's text, cut at the point and at the exponent.
struct Digits {
    whole: String,
    fraction: String,
    exponent: Option<i32>,
}

impl Digits {
    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once('e').map_or((text, None), |(m, e)| (m, e.parse().ok()));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        Self { whole: whole.into(), fraction: fraction.trim_end_matches('0').into(), exponent }
    }

    fn rounded(value: f64, scientific: bool, places: usize) -> Self {
        Self::parse(&if scientific { format!("{value:.places$e}") } else { format!("{value:.places$}") })
    }

    fn shortest(value: f64, dtype: DType, scientific: bool) -> Self {
        // The decimal that a narrow float's digits spell is short as an `f64` too.
        let survives = |decimal: &f64| round_to(dtype, *decimal) == value;
        let decimals =
            (0..if dtype == F64 { 0 } else { 9 }).filter_map(|places| format!("{value:.places$e}").parse().ok());
        let decimal: f64 = { decimals }.find(survives).unwrap_or(value);
        Self::parse(&if scientific { format!("{decimal:e}") } else { format!("{decimal}") })
    }

    /// With at least `width` digits.
    fn exponent_text(&self, width: usize) -> String {
        self.exponent.map_or(String::new(), |exponent| format!("e{exponent:+00$}", width + 1))
    }
}

fn with_sign(text: &str, always: bool) -> String {
    format!("{}{text}", if always && !text.starts_with('-') { "+" } else { "" })
}

fn non_finite(value: f64) -> &'static str {
    if value.is_nan() {
        "nan"
    } else if value > 0.0 {
        "inf"
    } else {
        "-inf"
    }
}

/// Where positional notation would show digits that the dtype does not have.
fn too_large(dtype: DType, for_float64: f64) -> f64 {
    match dtype {
        BF16 | F16 => 1e3,
        F32 => 1e6,
        _ => for_float64,
    }
}

/// A number on its own. `point` ends a whole number in positional notation.
pub fn scalar(value: f64, dtype: DType, point: &str, signed: bool) -> String {
    if !value.is_finite() {
        return with_sign(non_finite(value), signed);
    }
    let scientific = value != 0.0 && !(1e-4..too_large(dtype, 1e16)).contains(&value.abs());
    let digits = Digits::shortest(value, dtype, scientific);
    let point = if !digits.fraction.is_empty() {
        "."
    } else if scientific {
        ""
    } else {
        point
    };
    with_sign(&format!("{}{point}{}{}", digits.whole, digits.fraction, digits.exponent_text(2)), signed)
}

/// Numbers that share one notation and line up at the point.
pub struct Column<'a> {
    values: &'a [f64],
    digits: Vec<Option<Digits>>,
    scientific: bool,
    signed: bool,
}

impl<'a> Column<'a> {
    pub fn new(values: &'a [f64], dtype: DType, signed: bool) -> Self {
        let magnitudes = || values.iter().map(|value| value.abs()).filter(|value| value.is_finite() && *value != 0.0);
        let (least, most) = (magnitudes().fold(f64::INFINITY, f64::min), magnitudes().fold(0.0, f64::max));
        // NumPy makes these tests in the array's own precision.
        let scientific =
            most >= too_large(dtype, 1e8) || least < round_to(dtype, 1e-4) || round_to(dtype, most / least) > 1e3;
        let digits = |&value: &f64| {
            let shortest = value.is_finite().then(|| Digits::shortest(value, dtype, scientific))?;
            Some(if shortest.fraction.len() > PRECISION {
                Digits::rounded(value, scientific, PRECISION)
            } else {
                shortest
            })
        };
        Self { values, digits: values.iter().map(digits).collect(), scientific, signed }
    }

    pub fn words(&self) -> Vec<String> {
        let widest = |length: &dyn Fn(&Digits) -> usize| self.digits.iter().flatten().map(length).max().unwrap_or(0);
        let places = widest(&|digits| digits.fraction.len());
        let exponent_width = widest(&|digits| digits.exponent_text(2).len()).saturating_sub(2);
        let text = |(&value, digits): (&f64, &Option<Digits>)| match digits {
            None => non_finite(value).into(),
            Some(digits) if self.scientific => {
                let digits =
                    if digits.fraction.len() < places { &Digits::rounded(value, true, places) } else { digits };
                format!("{}.{:0<places$}{}", digits.whole, digits.fraction, digits.exponent_text(exponent_width))
            }
            Some(digits) => format!("{}.{:places$}", digits.whole, digits.fraction),
        };
        let texts: Vec<String> =
            self.values.iter().zip(&self.digits).map(|pair| with_sign(&text(pair), self.signed)).collect();
        let width = texts.iter().map(String::len).max().unwrap_or(0);
        texts.iter().map(|text| format!("{text:>width$}")).collect()
    }
}
