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
