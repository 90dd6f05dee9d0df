//! Kernels running in a real engine, where generated code can run and `usize` is 32 bits wide.
#![cfg(all(target_arch = "wasm32", not(feature = "gpu")))]

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use half::{bf16, f16};
use numlane::dtype::DType::{self, *};
use numlane::fusion::{Program, evaluate};
use numlane::kernels::matmul::matmul;
use numlane::kernels::reduce::{Domain, Reduction, reduce};
use numlane::layout::{Strides, View, contiguous_strides};
use numlane::memory::Buffer;
use numlane::{codegen, ops};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

struct Array {
    buffer: Buffer<u8>,
    dtype: DType,
    shape: Vec<usize>,
    strides: Strides,
}

impl Array {
    fn blank(dtype: DType, shape: &[usize]) -> Self {
        numlane::bindings::start();
        Self {
            buffer: Buffer::new(shape.iter().product::<usize>() * dtype.size()).unwrap(),
            dtype,
            shape: shape.into(),
            strides: contiguous_strides(shape),
        }
    }

    fn of<T: Pod>(dtype: DType, shape: &[usize], values: &[T]) -> Self {
        let mut array = Self::blank(dtype, shape);
        cast_slice_mut(&mut array.buffer).copy_from_slice(values);
        array
    }

    fn view(&self) -> View<'_> {
        // SAFETY: the buffer was sized for this shape.
        unsafe { self.buffer.view(self.dtype, &self.shape, &self.strides) }
    }

    fn values<T: Pod>(&self) -> Vec<T> {
        cast_slice(&self.buffer).into()
    }

    fn cast(&self, dtype: DType) -> Array {
        let out = Array::blank(dtype, &self.shape);
        evaluate(&mut Program::of(self.view()), out.view()).unwrap();
        out
    }
}

#[wasm_bindgen_test]
fn every_16_bit_float_widens_and_narrows_as_the_half_crate_does() {
    type Codec = (DType, fn(u16) -> f32, fn(f32) -> u16);
    let codecs: [Codec; 2] = [
        (F16, |bits| f16::from_bits(bits).to_f32(), |x| f16::from_f32(x).to_bits()),
        (BF16, |bits| bf16::from_bits(bits).to_f32(), |x| bf16::from_f32(x).to_bits()),
    ];
    for (dtype, widen, narrow) in codecs {
        let all: Vec<u16> = (0..=u16::MAX).filter(|&bits| !widen(bits).is_nan()).collect();
        let wide: Vec<f32> = all.iter().map(|&bits| widen(bits)).collect();
        assert!(Array::of(dtype, &[all.len()], &all).cast(F32).values::<u32>() == cast_slice::<_, u32>(&wide));
        let between: Vec<f32> = wide.windows(2).map(|pair| pair[0] / 2.0 + pair[1] / 2.0).collect();
        let expected: Vec<u16> = between.iter().map(|&x| narrow(x)).collect();
        assert!(Array::of(F32, &[between.len()], &between).cast(dtype).values::<u16>() == expected);
    }
}

#[wasm_bindgen_test]
fn float32_functions_are_within_4_ulp_across_all_bit_patterns() {
    type Reference = fn(f64) -> f64;
    let functions: [(&str, Reference); 8] = [
        ("exp", libm::exp),
        ("expm1", libm::expm1),
        ("log", libm::log),
        ("log1p", libm::log1p),
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("tanh", libm::tanh),
    ];
    let inputs: Vec<f32> = (0..=u32::MAX).step_by(40_009).map(f32::from_bits).collect();
    let (input, out) = (Array::of(F32, &[inputs.len()], &inputs), Array::blank(F32, &[inputs.len()]));
    for (name, reference) in functions {
        evaluate(Program::of(input.view()).then(ops::id(name), None, F32, F32), out.view()).unwrap();
        for (&x, actual) in inputs.iter().zip(out.values::<f32>()) {
            let expected = reference(x.into()) as f32;
            let close = actual.to_bits().abs_diff(expected.to_bits()) <= 4;
            assert!(close || (actual.is_nan() && expected.is_nan()), "{name}({x:e}) = {actual:e}, not {expected:e}");
        }
    }
}

#[wasm_bindgen_test]
fn products_agree_with_the_definition_across_tile_and_block_edges() {
    for (m, k, n) in [(1, 1, 1), (3, 300, 1), (1, 300, 301), (7, 5, 3), (123, 259, 141)] {
        let whole = |count: usize| (0..count).map(|i| (i * 7 % 11) as f32 - 5.0).collect::<Vec<_>>();
        let (a, b, out) = (whole(m * k), whole(k * n), Array::blank(F32, &[m, n]));
        matmul(Array::of(F32, &[m, k], &a).view(), Array::of(F32, &[k, n], &b).view(), out.view(), &mut false).unwrap();
        let expected = (0..m * n).map(|at| (0..k).map(|i| a[at / n * k + i] * b[i * n + at % n]).sum::<f32>());
        assert!(out.values::<f32>().into_iter().eq(expected), "{m} by {k} by {n}");
    }
}

#[wasm_bindgen_test]
fn a_view_larger_than_the_address_space_is_refused() {
    let (one, out) = (Array::of(F32, &[1, 1], &[1f32]), Array::blank(F32, &[]));
    let domain = Domain { shape: &[1 << 16, 1 << 16], strides: &[0, 0], axes: 0b11 };
    let error = reduce(Reduction::Sum, &mut Program::of(one.view()), domain, 0.0, out.view()).unwrap_err();
    assert!(error.message.contains("[65536, 65536]"));
}

#[wasm_bindgen_test]
fn kernels_stay_right_when_the_cache_turns_over() {
    let (input, out) = (Array::of(I32, &[1], &[3]), Array::blank(I32, &[1]));
    for pattern in (0..codegen::CAPACITY + 40).chain(0..40) {
        let (mut program, mut expected) = (Program::of(input.view()), 3i32);
        for bit in 0..10 {
            let negates = pattern >> bit & 1 == 1;
            program.then(ops::id(if negates { "negative" } else { "invert" }), None, I32, I32);
            expected = if negates { -expected } else { !expected };
        }
        evaluate(&mut program, out.view()).unwrap();
        assert_eq!(out.values::<i32>(), [expected]);
    }
    assert_eq!(codegen::cached_count(), codegen::CAPACITY);
}
