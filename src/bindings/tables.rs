//! Rust's tables as TypeScript. The build writes them to js/generated/tables.ts.

use super::script::CALLS;
use crate::dtype::DType;
use crate::fusion::{FIRST_LITERAL, FIRST_STEP, MAX_INPUTS, MAX_STEPS};
use crate::kernels::reduce::Reduction;
use crate::kernels::sort::quantile;
use crate::layout::{MAX_DIMS, MAX_LENGTH};
use crate::ops::TABLE;
use wasm_bindgen::prelude::*;

fn list(name: &str, rows: &mut dyn Iterator<Item = String>) -> String {
    rows.fold(format!("export const {name} = [\n"), |text, row| text + "  " + &row + ",\n") + "] as const;\n"
}

fn number((name, value): (&str, usize)) -> String {
    format!("export const {name} = {value};\n")
}

/// Positions in the lists are the codes that the other functions take.
#[wasm_bindgen]
pub fn tables() -> String {
    let dtype = |dtype: &DType| format!("[\"{dtype}\", {}, {}]", dtype.size(), dtype.fraction_bits());
    let lists = [
        list("DTYPES", &mut DType::ALL.iter().map(dtype)),
        list("OPERATIONS", &mut TABLE.iter().map(|op| format!("[\"{}\", {}]", op.name, op.cost()))),
        list("REDUCTIONS", &mut Reduction::NAMED.iter().map(|(name, _)| format!("\"{name}\""))),
        list("QUANTILE_METHODS", &mut quantile::METHODS.iter().map(|name| format!("\"{name}\""))),
        list("SCRIPT_CALLS", &mut CALLS.iter().map(|(name, _)| format!("\"{name}\""))),
    ];
    let codes = DType::ALL.map(|dtype| number((&dtype.name().to_ascii_uppercase(), dtype as usize)));
    let limits = [
        ("FIRST_STEP", FIRST_STEP.into()),
        ("FIRST_LITERAL", FIRST_LITERAL.into()),
        ("MAX_INPUTS", MAX_INPUTS),
        ("MAX_STEPS", MAX_STEPS),
        ("MAX_DIMS", MAX_DIMS),
        ("MAX_LENGTH", MAX_LENGTH),
    ];
    lists.into_iter().chain(codes).chain(limits.map(number)).collect()
}
