//! A negative result means failure, and [`take_error`] then gives the cause. That keeps the hot calls to plain numbers.

use crate::error::{Error, Result};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

const FAILED: i32 = -1;

thread_local! {
    static LAST_ERROR: Cell<Option<Error>> = const { Cell::new(None) };
}

#[cold]
pub fn fail(error: Error) -> i32 {
    LAST_ERROR.set(Some(error));
    FAILED
}

pub fn answer(result: Result<usize>) -> i32 {
    result.map_or_else(fail, |value| value as i32)
}

pub fn done(result: Result<()>) -> i32 {
    answer(result.map(|()| 0))
}

/// Gives `undefined` if memory ran out, which JavaScript answers by evicting blocks and trying again.
#[wasm_bindgen(js_name = takeError)]
pub fn take_error() -> JsValue {
    LAST_ERROR.take().map_or(JsValue::UNDEFINED, JsValue::from)
}
