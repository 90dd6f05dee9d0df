//! Prints arrays as NumPy does.

mod float;
pub mod options;

use crate::dtype::DType::{self, *};
use crate::dtype::Family;
use crate::layout::{self, View};
use float::{aligned, column, scalar, with_sign};
use half::{bf16, f16};
use options::{Options, Sign};

/// Even the ends of many short axes can be too much to print.
const MOST_SHOWN: u64 = 1 << 20;

/// The positions shown along an axis, with `None` for the gap.
fn shown(len: usize, edge: usize) -> Vec<Option<usize>> {
    if len > edge.saturating_mul(2) {
        (0..edge).map(Some).chain([None]).chain((len - edge..len).map(Some)).collect()
    } else {
        (0..len).map(Some).collect()
    }
}

pub fn format(view: View, options: &Options) -> String {
    let shape = view.shape();
    if layout::size(shape) == 0 {
        return "[]".into();
    }
    let edge = if layout::size(shape) > options.threshold { options.edge_items } else { usize::MAX };
    let counts: Vec<_> = shape.iter().map(|&len| len.min(edge.saturating_mul(2).saturating_add(1))).collect();
    if layout::size(&counts) > MOST_SHOWN {
        return format!("[{} array of shape {shape:?}]", view.dtype());
    }
    let axes: Vec<_> = shape.iter().map(|&len| shown(len, edge)).collect();
    let mut addresses = vec![view.data().cast_const()];
    for (axis, positions) in axes.iter().enumerate() {
        let step = view.byte_stride(axis, shape.len());
        let along =
            |start: *const u8| positions.iter().flatten().map(move |&i| start.wrapping_offset(step * i as isize));
        addresses = addresses.into_iter().flat_map(along).collect();
    }
    // SAFETY: each address is that of an element (invariant 1).
    let mut words = unsafe { words(view.dtype(), &addresses, shape.is_empty(), options) }.into_iter();
    nest(&axes, &mut words, options.indent + 1, options.line_width, options.separator)
}

/// The text of each element: aligned with the others, unless it stands `alone`.
///
/// # Safety
/// Each address holds an element of `dtype`.
unsafe fn words(dtype: DType, addresses: &[*const u8], alone: bool, options: &Options) -> Vec<String> {
    let is_scalar = alone && options.as_scalar;
    // SAFETY: the caller vouches for the elements, and only a complex one is asked for a second part.
    let bits = |address: *const u8, part: usize| unsafe {
        let (mut bytes, size) = ([0; 8], dtype.real().size());
        address.add(part * size).copy_to(bytes.as_mut_ptr(), size);
        u64::from_le_bytes(bytes)
    };
    let floats = |part: usize| -> Vec<f64> {
        let decode = |bits: u64| match dtype.real() {
            BF16 => bf16::from_bits(bits as u16).to_f64(),
            F16 => f16::from_bits(bits as u16).to_f64(),
            F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        };
        addresses.iter().map(|&address| decode(bits(address, part))).collect()
    };
    match dtype.family() {
        Family::Bool => {
            let names = ["False", if alone { "True" } else { " True" }];
            addresses.iter().map(|&address| names[usize::from(bits(address, 0) != 0)].into()).collect()
        }
        Family::Integer => {
            let spare = 64 - 8 * dtype.size();
            let text = |bits: u64| {
                if dtype.is_signed_integer() { ((bits as i64) << spare >> spare).to_string() } else { bits.to_string() }
            };
            let texts: Vec<String> = addresses.iter().map(|&address| text(bits(address, 0))).collect();
            match options.sign {
                _ if is_scalar => texts,
                Sign::Plus => aligned(texts.iter().map(|text| with_sign(text, true)).collect(), 0),
                Sign::Space if !texts.iter().any(|text| text.starts_with('-')) => {
                    aligned(texts.iter().map(|text| format!(" {text}")).collect(), 0)
                }
                _ => aligned(texts, 0),
            }
        }
        Family::Float if is_scalar => vec![scalar(floats(0)[0], dtype, ".0", false)],
        Family::Float => column(&floats(0), dtype, options),
        Family::Complex if is_scalar => {
            let (re, im, part) = (floats(0)[0], floats(1)[0], dtype.real());
            vec![match re.to_bits() {
                0 => format!("{}j", scalar(im, part, "", false)),
                _ => format!("({}{}j)", scalar(re, part, "", false), scalar(im, part, "", true)),
            }]
        }
        Family::Complex => {
            let re = column(&floats(0), dtype.real(), options);
            let im = column(&floats(1), dtype.real(), &Options { sign: Sign::Plus, ..*options });
            let join = |(re, im): (&String, &String)| format!("{re}{}j{}", im.trim_end(), &im[im.trim_end().len()..]);
            re.iter().zip(&im).map(join).collect()
        }
    }
}

/// Lays out the block for `axes`, whose continuation lines are indented by `indent`.
fn nest(
    axes: &[Vec<Option<usize>>],
    words: &mut dyn Iterator<Item = String>,
    indent: usize,
    width: usize,
    separator: &str,
) -> String {
    let Some((positions, inner)) = axes.split_first() else { return words.next().unwrap_or_default() };
    // Each line leaves room for the separator or the bracket that ends it.
    let room = width.saturating_sub(separator.trim_end().chars().count().max(1));
    let mut text = String::from("[");
    let mut column = indent;
    for (i, position) in positions.iter().enumerate() {
        let item =
            position.map_or("...".into(), |_| nest(inner, words, indent + 1, width.saturating_sub(1), separator));
        let length = item.chars().count();
        if i > 0 {
            text += separator;
            column += separator.chars().count();
            if !inner.is_empty() || column + length > room {
                text.truncate(text.trim_end().len());
                text += &"\n".repeat(inner.len().max(1));
                text += &" ".repeat(indent);
                column = indent;
            }
        }
        column += length;
        text += &item;
    }
    text + "]"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(values: &[f64], shape: &[usize]) -> String {
        let strides = layout::contiguous_strides(shape);
        // SAFETY: the values fill the shape, and printing reads no padding.
        format(unsafe { View::new(values.as_ptr().cast_mut().cast(), F64, shape, &strides) }, &Options::DEFAULT)
    }

    #[test]
    fn matches_numpy() {
        assert_eq!(printed(&[1.0, -2.5, f64::NAN, 30.0], &[2, 2]), "[[ 1.  -2.5]\n [ nan 30. ]]");
        assert_eq!(printed(&[1e-5, 1.25], &[2]), "[1.00e-05 1.25e+00]");
        assert_eq!(printed(&[2.0], &[]), "2.0");
        assert_eq!(printed(&[0.0; 1001], &[1001]), "[0. 0. 0. ... 0. 0. 0.]");
    }
}
