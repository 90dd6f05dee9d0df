//! Writes compute shaders. Elementwise work comes from the same graphs as the wasm loops.
//!
//! Every element is one `u32` of a storage buffer. A view's address is its offset within its buffer, counted as if
//! elements had their dtype's size. Only numbers from these modules are written into a shader, never a user's text.

mod expression;
pub mod folds;
pub mod matmul;
pub mod moves;
mod shader;

pub use expression::expression;
pub use shader::{Operand, Shader, WORKGROUP};

/// Functions that any shader may call.
pub const PRELUDE: &str = include_str!("prelude.wgsl");
