//! Expression programs, and the two ways to run one: into an array, or a piece at a time for another kernel to read.
//!
//! A single operation is a program of one step, and a copy is a program of none.

mod copy;
mod evaluate;
mod program;
mod scalars;
mod source;
mod tile;

pub use copy::{Grid, copy_bytes, copy_grid};
pub use evaluate::evaluate;
pub use program::{
    FIRST_LITERAL, FIRST_STEP, MAX_INPUTS, MAX_STEPS, Program, Step, Value, call_step, recurrent_step, single_step,
};
pub use scalars::scalar_function;
pub use source::{Reader, Source};
pub use tile::{Scratch, TILE};
