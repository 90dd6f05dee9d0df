//! Every loop that can be generated is a valid module, and holds relaxed SIMD only when asked to.
#![cfg(not(target_arch = "wasm32"))]

use numlane::codegen::{Form, Narrow, Target, TileShape, elementwise_loop, matmul_tile, relaxed_probe};
use numlane::dtype::{DType, Mode, Type};
use numlane::fusion::{Program, Step};
use numlane::ir::{Class, Lane};
use numlane::layout::View;
use numlane::ops::{Argument, Rule, TABLE, resolve};
use wasmparser::{Validator, WasmFeatures};

fn is_valid(module: &[u8], relaxed: bool) -> bool {
    let mut features = WasmFeatures::WASM2;
    features.set(WasmFeatures::RELAXED_SIMD, relaxed);
    Validator::new_with_features(features).validate_all(module).is_ok()
}

/// The one-step program for a row on arguments of `dtype`, if the row takes them.
fn program(row: usize, dtype: DType) -> Option<Program<'static>> {
    (1..=4).find_map(|arity| {
        let signature = resolve(&TABLE[row], &vec![Argument::Array(Type::strong(dtype)); arity], Mode::All).ok()?;
        let (mut program, mut arguments) = (Program::default(), [0; 4]);
        arguments[..arity].fill_with(|| program.add_input(View::empty(dtype)));
        let operation = Step::operation(row as u8, signature.compute, signature.result.dtype);
        program.steps.push(Step::new(operation, arguments).unwrap());
        program.graph(&[]).is_ok().then_some(program)
    })
}

fn assert_generates(program: &Program, name: &str) {
    let graph = program.graph(&[]).unwrap();
    for (relaxed, first_is_single) in [(false, false), (true, true)] {
        let mut steps: Vec<usize> = program.inputs.iter().map(|input| input.dtype().size()).collect();
        steps[0] *= usize::from(!first_is_single);
        steps.push(program.dtype().size());
        assert!(is_valid(&elementwise_loop(&graph, &steps, Target { relaxed, shared: false }), relaxed), "{name}");
    }
}

#[test]
fn every_row_generates_for_every_dtype_it_takes() {
    for (row, op) in TABLE.iter().enumerate().filter(|(_, op)| op.rule != Rule::Cast) {
        let programs: Vec<_> = DType::ALL.into_iter().filter_map(|dtype| program(row, dtype)).collect();
        assert!(!programs.is_empty(), "{} takes no dtype", op.name);
        programs.iter().for_each(|program| assert_generates(program, op.name));
    }
}

#[test]
fn every_cast_generates() {
    for (from, to) in DType::ALL.into_iter().flat_map(|from| DType::ALL.map(|to| (from, to))) {
        assert_generates(Program::of(View::empty(from)).cast(to), &format!("{from} to {to}"));
    }
}

#[test]
fn every_tile_generates() {
    let lanes = [Lane::F32, Lane::F64, Lane::I32, Lane::U64.with(Class::Signed)];
    for (lane, rows, columns) in lanes.into_iter().flat_map(|lane| (1..=8).map(move |n| (lane, n, 9 - n))) {
        let narrows = [Narrow::Float16, Narrow::BFloat16, Narrow::Int8, Narrow::Uint8].map(Some);
        for narrow in narrows.into_iter().filter(|_| lane == Lane::F32).chain([None]) {
            for form in [Form::Outer, Form::Indirect, Form::Dot { is_split: rows == 1 }] {
                let shape = TileShape { form, lane, rows, columns, a_pitch: (rows > 4).then_some(1088), narrow };
                assert!(is_valid(&matmul_tile(shape, Target::default()), false));
            }
        }
    }
}

#[test]
fn the_probe_needs_relaxed_simd() {
    assert!(is_valid(&relaxed_probe(false), true) && !is_valid(&relaxed_probe(false), false));
}
