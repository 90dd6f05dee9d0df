//! The functions that js/compile generates for tiny arrays.

use super::area::message_address;
use super::status::answer;
use crate::codegen::{self, Entry};
use crate::fusion;
use wasm_bindgen::prelude::*;

/// Gives the entry of the function that `count` words describe. It lasts as long as [`kernel_evictions`] stays the same.
#[wasm_bindgen(js_name = compileScalars)]
pub unsafe fn compile_scalars(words: *const u32, count: usize) -> i32 {
    // SAFETY: the words are an array of this length (invariant A).
    answer(fusion::scalar_function(unsafe { std::slice::from_raw_parts(words, count) }).map(|entry| entry as usize))
}

#[wasm_bindgen(js_name = kernelEvictions)]
pub fn kernel_evictions() -> usize {
    codegen::evictions()
}

/// The message is a zero and the function's addresses. Gives 1 if its requirements were met, and 0 if not.
#[wasm_bindgen(js_name = runScalars)]
pub unsafe fn run_scalars(entry: usize) -> u32 {
    // SAFETY: the entry came from `compile_scalars` and no kernel has been evicted since, and the addresses are of the arrays that
    // its words describe (invariant A).
    unsafe {
        std::mem::transmute::<usize, Entry>(entry)(message_address() as _, 0);
        *(message_address() as *const u32)
    }
}
