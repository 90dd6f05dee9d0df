//! Convolution and pooling, as js/core/windows.ts calls them.

use super::message::Message;
use super::status::done;
use crate::code::BadCode;
use crate::error::Result;
use crate::kernels::windows::Windows;
use wasm_bindgen::prelude::*;

/// The message is the input, the output, the groups, the four numbers of each slide, and then whatever `run` reads.
///
/// # Safety
/// Invariant A of this module's parent.
unsafe fn with_windows(run: fn(Windows, Message) -> Result<()>) -> i32 {
    done(Message::read(|mut message| {
        let (input, output, groups) = (message.view()?, message.view()?, message.word());
        let slides = message.slides();
        if !input.dtype().is_inexact() {
            return Err(BadCode { what: "dtype", code: input.dtype() as usize }.into());
        }
        run(Windows { input, output, slides, groups }, message)
    }))
}

/// The weights come last.
#[wasm_bindgen]
pub unsafe fn convolve() -> i32 {
    with_windows(|windows, mut message| windows.convolve(message.view()?))
}

/// The output holds its own gradient, and the result comes last.
#[wasm_bindgen(js_name = weightGradient)]
pub unsafe fn weight_gradient() -> i32 {
    with_windows(|windows, mut message| windows.weight_gradient(message.view()?))
}

#[wasm_bindgen(js_name = maxPool)]
pub unsafe fn max_pool() -> i32 {
    with_windows(|windows, _| windows.pool())
}
