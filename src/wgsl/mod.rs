//! Makes compute shaders, from the files in shaders/ and the few declarations that differ from call to call.
//! Elementwise work comes from the same graphs as the wasm loops.
//!
//! A buffer holds the same bytes as in wasm, and a view's address is its offset within its buffer. Only numbers and
//! names from these modules are written into a shader, never a user's text.

/// The text of some files in shaders/.
macro_rules! files {
    ($($name:literal),*) => { &[$(const { $crate::wgsl::File::new($name, include_str!(concat!("shaders/", $name, ".wgsl"))) }),*] };
}

mod access;
mod expression;
pub mod folds;
pub mod fourier;
pub mod moves;
pub mod order;
pub mod products;
pub mod rows;
mod shader;
mod source;
pub mod windows;

pub use access::{Flag, Operand};
pub use expression::expression;
pub use shader::{File, MOST_PARAMETER_WORDS, Shader, Temporaries, Tuning};
pub use source::{Source, Stage};
