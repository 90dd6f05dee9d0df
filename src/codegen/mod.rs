//! Generates wasm kernels while the program runs. This is the only place that names an instruction set.
//!
//! Generated code lets a chain of operations be one loop, and use relaxed SIMD where the engine has it, while the
//! module that ships stays small and plain.

mod assembler;
mod cache;
mod convert;
mod elementwise;
mod instructions;
mod matmul;

pub use assembler::Target;
pub use cache::{CAPACITY, Entry, Host, Kernel, cached_count, entry, kernel, set_host};
pub use elementwise::elementwise_loop;
pub use matmul::{TileArguments, TileShape, matmul_tile};

/// A module that is valid only where the engine has relaxed SIMD.
pub fn relaxed_probe() -> Vec<u8> {
    let mut assembler = assembler::Assembler::new(Target { relaxed: true, shared: false });
    assembler.code().v128_const(0).v128_const(0).v128_const(0).f32x4_relaxed_madd().drop();
    assembler.finish()
}
