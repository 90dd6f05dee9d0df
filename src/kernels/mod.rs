//! The loops that are not elementwise.
//!
//! Each takes views whose shapes and dtypes the caller has already made agree, as its comment describes.

pub mod bits;
pub mod checks;
pub mod cross;
pub mod fold;
pub mod indexing;
pub mod matmul;
pub mod number;
pub mod reduce;
pub mod runs;
pub mod scan;
pub mod search;
pub mod sequence;
pub mod sort;
mod temporary;
mod vector;
pub mod windows;
