//! The calls that take plain addresses of arrays in C order, with their lengths. js/core/kernel-call.ts makes them.

use crate::code::{BadCode, decode};
use crate::error::Result;
use super::status::{attempt, done};
use crate::dtype::DType::{self, *};
use crate::kernels::fold::{self, Combiner, Rows};
use crate::kernels::matmul::Dot;
use crate::kernels::matmul::correlate::{self, Plane};
use crate::kernels::sort::quantile::{self, Request};
use crate::kernels::number::with_type;
use crate::kernels::{bits, cross, runs, search};
use wasm_bindgen::prelude::*;

/// # Safety
/// Invariant A of this module's parent.
unsafe fn input<'a, T>(address: usize, len: usize) -> &'a [T] {
    std::slice::from_raw_parts(address as _, len)
}

/// # Safety
/// Invariants A and B of this module's parent.
unsafe fn output<'a, T>(address: usize, len: usize) -> &'a mut [T] {
    std::slice::from_raw_parts_mut(address as _, len)
}

/// Decodes the dtype `code`, passes it to `call`, and turns the result into a status.
#[inline(always)]
fn with_dtype(code: usize, call: impl FnOnce(DType) -> Result<()>) -> i32 {
    done(DType::from_code(code).map_err(Into::into).and_then(call))
}

fn no_kernel(dtype: DType) -> Result<()> {
    Err(BadCode { what: "dtype", code: dtype as usize }.into())
}

/// `rows` of `len` floats, and `count` levels.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments)]
pub unsafe fn quantiles(values: usize, levels: usize, out: usize, dtype: usize, rows: usize, len: usize, count: usize, method: usize, skips_nan: bool) -> i32 {
    let (request, out) = (Request { levels: input(levels, count), method, skips_nan }, output(out, rows * count));
    with_dtype(dtype, |dtype| { decode("quantile method", &quantile::METHODS, method)?; match dtype {
        F32 => quantile::quantiles::<f32>(input(values, rows * len), len, &request, out),
        F64 => quantile::quantiles::<f64>(input(values, rows * len), len, &request, out),
        _ => no_kernel(dtype),
    }})
}

/// The needles are `float64`, or if `exact` of the list's own 64-bit integer dtype.
#[wasm_bindgen(js_name = searchSorted)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn search_sorted(sorted: usize, needles: usize, out: usize, dtype: usize, len: usize, count: usize, right: bool, exact: bool) -> i32 {
    macro_rules! search {
        ($element:ty, $needle:ty) => {
            search::search_sorted(input(sorted, len), input(needles, count), right, |x: $element| x as $needle, output(out, count))
        };
    }
    with_dtype(dtype, |dtype| { match (dtype, exact) {
        (I64, true) => search!(i64, i64),
        (U64, true) => search!(u64, u64),
        (I64, _) => search!(i64, f64),
        (I32, _) => search!(i32, f64),
        (F32, _) => search!(f32, f64),
        (F64, _) => search!(f64, f64),
        _ => return no_kernel(dtype),
    }
    Ok(()) })
}

/// `out` has room for one more than `len`. Gives the number of different values.
#[wasm_bindgen(js_name = runStarts)]
pub unsafe fn run_starts(sorted: usize, out: usize, dtype: usize, len: usize, equal_nan: bool) -> i32 {
    attempt(|| {
        let dtype = DType::from_code(dtype)?;
        Ok(with_type!(dtype, T => runs::starts::<T>(input(sorted, len), equal_nan, output(out, len + 1))))
    })
}

/// Two short vectors of floats.
#[wasm_bindgen]
pub unsafe fn dot(a: usize, b: usize, out: usize, dtype: usize, len: usize) -> i32 {
    with_dtype(dtype, |dtype| { match dtype {
        F32 => output(out, 1)[0] = f32::dot(input(a, len), input(b, len)),
        F64 => output(out, 1)[0] = f64::dot(input(a, len), input(b, len)),
        _ => return no_kernel(dtype),
    }
    Ok(()) })
}

/// `earlier` is an optional address, with 0 for none.
#[wasm_bindgen(js_name = findBins)]
pub unsafe fn find_bins(values: usize, edges: usize, earlier: usize, out: usize, count: usize, edge_count: usize) -> i32 {
    let earlier = (earlier != 0).then(|| input(earlier, count));
    search::find_bins(input(values, count), input(edges, edge_count), earlier, output(out, count));
    0
}

/// Sums `float64` weights, or counts in `int32` if `weights` is 0.
#[wasm_bindgen]
pub unsafe fn tally(bins: usize, weights: usize, out: usize, count: usize, len: usize) -> i32 {
    match weights {
        0 => search::tally(input(bins, count), std::iter::repeat(1i32), output(out, len)),
        _ => search::tally(input(bins, count), input::<f64>(weights, count).iter().copied(), output(out, len)),
    }
    0
}

/// `left` and `right` default to the first and last of `fp`.
#[wasm_bindgen]
#[allow(clippy::too_many_arguments)]
pub unsafe fn interpolate(x: usize, xp: usize, fp: usize, out: usize, count: usize, len: usize, left: Option<f64>, right: Option<f64>) -> i32 {
    let fp = input(fp, len);
    let outside = [left.unwrap_or(fp[0]), right.unwrap_or(fp[len - 1])];
    search::interpolate(input(x, count), input(xp, len), fp, outside, output(out, count));
    0
}

#[wasm_bindgen]
#[allow(clippy::too_many_arguments)]
pub unsafe fn correlate(signal: usize, weights: usize, out: usize, dtype: usize, len: usize, taps: usize, before: usize, after: usize) -> i32 {
    let count = before + len - taps + 1 + after;
    macro_rules! run {
        ($type:ty, $dtype:expr) => {
            correlate::overhanging::<$type>($dtype, input(signal, len), input(weights, taps), [before, after], output(out, count))
        };
    }
    with_dtype(dtype, |dtype| match dtype {
        F32 => run!(f32, dtype),
        F64 => run!(f64, dtype),
        I32 | U32 => run!(i32, dtype),
        I64 | U64 => run!(i64, dtype),
        _ => no_kernel(dtype),
    })
}

/// A float image of `rows` by `columns` pixels, already padded, and weights of `height` by `width`.
#[wasm_bindgen(js_name = correlateImage)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn correlate_image(image: usize, weights: usize, out: usize, dtype: usize, rows: usize, columns: usize, channels: usize, height: usize, width: usize) -> i32 {
    let count = (rows + 1 - height) * (columns + 1 - width) * channels;
    macro_rules! run {
        ($type:ty, $dtype:expr) => {{
            let image = Plane { elements: input(image, rows * columns * channels), width: columns * channels };
            let weights = Plane { elements: input(weights, height * width), width };
            correlate::valid::<$type>($dtype, image, weights, channels, output(out, count))
        }};
    }
    with_dtype(dtype, |dtype| match dtype { F32 => run!(f32, dtype), F64 => run!(f64, dtype), _ => no_kernel(dtype) })
}

/// The lengths count elements. Integers are 64 bits wide.
#[wasm_bindgen]
pub unsafe fn cross(a: usize, b: usize, out: usize, dtype: usize, a_len: usize, b_len: usize, len: usize) -> i32 {
    with_dtype(dtype, |dtype| {
        if !matches!(dtype, I64 | U64 | F32 | F64 | C64 | C128) {
            return no_kernel(dtype);
        }
        with_type!(wide dtype, T => cross::cross::<T>(input(a, a_len), input(b, b_len), output(out, len)));
        Ok(())
    })
}

#[wasm_bindgen(js_name = packBits)]
pub unsafe fn pack_bits(bools: usize, out: usize, rows: usize, len: usize, little: bool) -> i32 {
    bits::pack(input(bools, rows * len), len.max(1), little, output(out, rows * len.div_ceil(8)));
    0
}

#[wasm_bindgen(js_name = unpackBits)]
pub unsafe fn unpack_bits(bytes: usize, out: usize, count: usize, little: bool) -> i32 {
    bits::unpack(input(bytes, count), little, output(out, 8 * count));
    0
}

/// `len` rows of `width` elements, and an output of the same size, which is not empty.
#[wasm_bindgen]
pub unsafe fn accumulate(start: *const u8, out: *mut u8, operation: u32, len: usize, width: usize) -> i32 {
    done(Combiner::new(operation).map(|combiner| fold::accumulate(combiner, Rows { start, len, width }, out)))
}

/// `len` rows of `width` elements, and an output of one row, which is not empty.
#[wasm_bindgen(js_name = reduceRows)]
pub unsafe fn reduce_rows(start: *const u8, out: *mut u8, operation: u32, len: usize, width: usize, is_reorderable: bool) -> i32 {
    let rows = Rows { start, len, width };
    done(Combiner::new(operation).and_then(|combiner| fold::reduce_at(combiner, rows, &[0], is_reorderable, out)))
}

/// `len` rows of `width` elements, `count` positions among them, and an output that is not empty.
#[wasm_bindgen(js_name = reduceAt)]
#[allow(clippy::too_many_arguments)]
pub unsafe fn reduce_at(start: *const u8, starts: usize, out: *mut u8, operation: u32, len: usize, width: usize, count: usize, is_reorderable: bool) -> i32 {
    let (rows, starts) = (Rows { start, len, width }, input(starts, count));
    done(Combiner::new(operation).and_then(|combiner| fold::reduce_at(combiner, rows, starts, is_reorderable, out)))
}
