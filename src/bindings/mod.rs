//! The functions that JavaScript calls.
//!
//! A call's arrays and lists are written as words into one message area, and its own arguments are plain numbers. A
//! negative result means failure, and [`take_error`] then gives the cause.

mod compute;
mod host;
mod message;
mod shapes;
#[cfg(target_feature = "atomics")]
mod threads;
mod types;

pub use host::start;

use crate::error::{Error, Kind, Result};
use crate::memory;
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ptr::NonNull;
use wasm_bindgen::prelude::*;

const FAILED: i32 = -1;

thread_local! {
    static LAST_ERROR: Cell<Option<Error>> = const { Cell::new(None) };
}

#[cold]
fn fail(error: Error) -> i32 {
    LAST_ERROR.set(Some(error));
    FAILED
}

fn answer(result: Result<usize>) -> i32 {
    result.map_or_else(fail, |value| value as i32)
}

fn done(result: Result<()>) -> i32 {
    answer(result.map(|()| 0))
}

/// Gives `undefined` if memory ran out, which JavaScript answers by evicting blocks and trying again.
#[wasm_bindgen(js_name = takeError)]
pub fn take_error() -> JsValue {
    match LAST_ERROR.take() {
        Some(Error { kind: Kind::Type, message }) => js_sys::TypeError::new(&message).into(),
        Some(Error { kind: Kind::Range, message }) => js_sys::RangeError::new(&message).into(),
        Some(Error { kind: Kind::Memory, .. }) | None => JsValue::UNDEFINED,
    }
}

/// Gives the address of a block, or 0 when memory is full. For `avoid`, see [`memory::allocate`].
#[wasm_bindgen]
pub fn allocate(bytes: usize, avoid: u32) -> usize {
    let pages = memory_size::<0>();
    let block = memory::allocate(bytes, avoid);
    if memory_size::<0>() > pages {
        // Growing is slow, and can set off a full garbage collection, so take room for the next blocks too.
        drop(std::hint::black_box(memory::Buffer::<u8>::new(pages.min(1024) << 16)));
    }
    block.map_or(0, |block| block.as_ptr() as usize)
}

#[wasm_bindgen]
pub fn release(address: usize, bytes: usize) {
    if let Some(block) = NonNull::new(address as *mut u8) {
        // SAFETY: the JavaScript runtime releases each block once, with the size that it asked for.
        unsafe { memory::release(block, bytes) };
    }
}
