//! The worker pool.

use crate::parallel::pool;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = setThreads)]
pub fn set_threads(count: usize) {
    pool::set_threads(count);
}

/// Does not return.
#[wasm_bindgen]
pub fn serve() {
    pool::serve()
}

/// For a worker whose `serve` has thrown.
#[wasm_bindgen]
pub fn abandon() {
    pool::abandon();
}

/// A bulk copy that changes nothing. It traps if the engine wrongly thinks that the range is out of bounds.
#[wasm_bindgen(js_name = copyOntoItself)]
pub unsafe fn copy_onto_itself(address: usize, bytes: usize) {
    std::ptr::copy(std::hint::black_box(address) as *const u8, address as *mut u8, bytes);
}
