//! The loops that are not elementwise.
//!
//! Each takes views whose shapes and dtypes the caller has already made agree, as its comment describes.

pub mod checks;
pub mod indexing;
pub mod matmul;
mod number;
pub mod reduce;
pub mod scan;
pub mod sequence;
pub mod sort;
mod temporary;
mod vector;
