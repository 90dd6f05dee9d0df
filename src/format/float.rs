//! The text of floats: as few digits as identify each one in its own dtype.

use super::options::{FloatMode, Options, Sign};
use crate::dtype::DType::{self, *};
use half::{bf16, f16};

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
        Self { whole: whole.into(), fraction: fraction.into(), exponent }
    }

    fn trimmed(mut self) -> Self {
        self.fraction.truncate(self.fraction.trim_end_matches('0').len());
        self
    }

    fn rounded(value: f64, scientific: bool, places: usize) -> Self {
        Self::parse(&if scientific { format!("{value:.places$e}") } else { format!("{value:.places$}") })
    }

    fn shortest(value: f64, dtype: DType, scientific: bool) -> Self {
        if dtype == F64 {
            return Self::parse(&if scientific { format!("{value:e}") } else { format!("{value}") });
        }
        let mut candidates = (0..8).map(|places| Self::rounded(value, true, places));
        let found = candidates.find(|digits| round_to(dtype, digits.magnitude()) == value.abs());
        let digits = found.unwrap_or_else(|| Self::rounded(value, true, 8));
        if scientific { digits } else { digits.positional() }
    }

    /// Close enough to tell which narrow float a few digits stand for. Parsing them would add 13 KB to the download.
    fn magnitude(&self) -> f64 {
        let digits = self.whole.chars().chain(self.fraction.chars()).filter_map(|digit| digit.to_digit(10));
        let whole = digits.fold(0.0, |total, digit| 10.0 * total + f64::from(digit));
        let power = self.exponent.unwrap_or(0) - self.fraction.len() as i32;
        let scale = (0..power.abs()).fold(1.0, |scale, _| 10.0 * scale);
        if power < 0 { whole / scale } else { whole * scale }
    }

    /// The same digits, with zeros in place of the exponent.
    fn positional(self) -> Self {
        let (sign, first) = self.whole.split_at(self.whole.len() - 1);
        let exponent = self.exponent.unwrap_or(0);
        let (leading, point) = ("0".repeat((-exponent).max(0) as usize), exponent.max(0) as usize + 1);
        let digits = format!("{:0<point$}", format!("{leading}{first}{}", self.fraction));
        let (whole, fraction) = digits.split_at(point);
        Self { whole: format!("{sign}{whole}"), fraction: fraction.into(), exponent: None }
    }

    /// With at least `width` digits.
    fn exponent_text(&self, width: usize) -> String {
        self.exponent.map_or(String::new(), |exponent| format!("e{exponent:+00$}", width + 1))
    }
}

pub fn with_sign(text: &str, always: bool) -> String {
    format!("{}{text}", if always && !text.starts_with('-') { "+" } else { "" })
}

fn non_finite(value: f64, options: &Options) -> String {
    let name = if value.is_nan() { options.nan } else { options.infinity };
    format!("{}{name}", if value < 0.0 { "-" } else { "" })
}

/// The magnitude from which positional notation would show more digits than the dtype has.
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
        return with_sign(&non_finite(value, &Options::DEFAULT), signed);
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

fn needs_exponents(values: &[f64], dtype: DType, suppress: bool) -> bool {
    let magnitudes = || values.iter().map(|value| value.abs()).filter(|value| value.is_finite() && *value != 0.0);
    let (least, most) = (magnitudes().fold(f64::INFINITY, f64::min), magnitudes().fold(0.0, f64::max));
    // NumPy makes these tests in the array's own precision.
    let has_small = least < round_to(dtype, 1e-4) || round_to(dtype, most / least) > 1e3;
    most >= too_large(dtype, 1e8) || (has_small && !suppress)
}

/// Numbers that share one notation and line up at the point.
pub fn column(values: &[f64], dtype: DType, options: &Options) -> Vec<String> {
    let Options { precision, float_mode, sign, .. } = *options;
    let scientific = needs_exponents(values, dtype, options.suppress);
    let digits_of = |value: f64| {
        if float_mode == FloatMode::Fixed {
            return Digits::rounded(value, scientific, precision);
        }
        let shortest = Digits::shortest(value, dtype, scientific);
        let is_cut = float_mode != FloatMode::Unique && shortest.fraction.len() > precision;
        if is_cut { Digits::rounded(value, scientific, precision).trimmed() } else { shortest }
    };
    let all: Vec<_> = values.iter().map(|&value| value.is_finite().then(|| digits_of(value))).collect();
    let widest = |length: &dyn Fn(&Digits) -> usize| all.iter().flatten().map(length).max().unwrap_or(0);
    let places = widest(&|digits| digits.fraction.len());
    let exponent_width = widest(&|digits| digits.exponent_text(2).len()).saturating_sub(2);
    let fills_places = scientific || float_mode == FloatMode::MaxPrecisionEqual;
    let leaves_space = sign == Sign::Space && !all.iter().flatten().any(|digits| digits.whole.starts_with('-'));
    let text = |(&value, digits): (&f64, &Option<Digits>)| {
        let Some(digits) = digits else { return non_finite(value, options) };
        let is_short = fills_places && digits.fraction.len() < places;
        let digits = if is_short { &Digits::rounded(value, scientific, places) } else { digits };
        let space = if leaves_space { " " } else { "" };
        format!("{space}{}.{:places$}{}", digits.whole, digits.fraction, digits.exponent_text(exponent_width))
    };
    // If there is any NaN or infinity, NumPy leaves room for both.
    let mut least_width = 0;
    if all.iter().any(Option::is_none) {
        let has_sign = sign != Sign::Nothing || values.contains(&f64::NEG_INFINITY);
        least_width = options.nan.chars().count().max(options.infinity.chars().count() + usize::from(has_sign));
    }
    aligned(values.iter().zip(&all).map(|pair| with_sign(&text(pair), sign == Sign::Plus)).collect(), least_width)
}

/// Pads the texts on the left to one width.
pub fn aligned(texts: Vec<String>, least_width: usize) -> Vec<String> {
    let width = texts.iter().map(|text| text.chars().count()).fold(least_width, usize::max);
    texts.iter().map(|text| format!("{text:>width$}")).collect()
}
