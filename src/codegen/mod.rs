//! Generates wasm kernels while the program runs. This is the only place that names an instruction set.
//!
//! Generated code lets a chain of operations be one loop, and use relaxed SIMD where the engine has it, while the
//! module that ships stays small and plain.

mod assembler;
mod cache;
mod convert;
mod elementwise;
mod instructions;
mod recurrence;
mod straight;
mod tiles;

use crate::ir::Lane;
use assembler::{ARGUMENTS, Assembler};

pub use assembler::Target;
pub use cache::{CAPACITY, Entry, Host, Kernel, cached_count, entry, evictions, kernel, set_host};
pub use elementwise::elementwise_loop;
pub use recurrence::recurrence;
pub use straight::{Store, straight_line};
pub use tiles::{DOT_BYTES, Form, Narrow, TileArguments, TileShape, matmul_tile};

/// A kernel that is valid only where the engine has relaxed SIMD. Its arguments are two `float64`, and it replaces
/// the first with its square plus the second, which shows whether the engine rounds that once or twice.
pub fn relaxed_probe(shared: bool) -> Vec<u8> {
    let mut assembler = Assembler::new(Target { relaxed: true, shared });
    let [factor, term] = [0, 8].map(|offset| {
        assembler.load(ARGUMENTS, offset, 8);
        assembler.keep_vector()
    });
    assembler.mul_add(Lane::F64, factor, factor, term);
    let result = assembler.keep_vector();
    assembler.store(ARGUMENTS, 0, result, 8);
    assembler.finish()
}
