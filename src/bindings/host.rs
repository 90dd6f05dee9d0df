//! Compiles generated kernels with the JavaScript engine.

use crate::codegen::{self, CAPACITY, Entry, Host, Target};
use js_sys::WebAssembly::{self, Instance, Memory, Module, Table};
use js_sys::{ArrayBuffer, Function, Object, Reflect, Uint8Array};
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

thread_local! {
    /// Where the kernels' slots begin in this thread's function table.
    static FIRST_SLOT: OnceCell<u32> = const { OnceCell::new() };
}

fn object(entries: &[(&str, &JsValue)]) -> Result<Object, JsValue> {
    let object = Object::new();
    entries.iter().try_for_each(|(key, value)| Reflect::set(&object, &JsValue::from_str(key), value).map(drop))?;
    Ok(object)
}

fn try_install(slot: usize, bytes: &[u8]) -> Result<u32, JsValue> {
    let table: Table = wasm_bindgen::function_table().unchecked_into();
    let first = FIRST_SLOT.with(|first| *first.get_or_init(|| table.length()));
    if table.length() == first {
        table.grow(CAPACITY as u32)?;
    }
    let host = object(&[("memory", &wasm_bindgen::memory()), ("table", &table)])?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(bytes))?, &object(&[("host", &host)])?)?;
    let run: Function = Reflect::get(&instance.exports(), &JsValue::from_str("run"))?.unchecked_into();
    table.set(first + slot as u32, &run)?;
    Ok(first + slot as u32)
}

fn install(slot: usize, bytes: &[u8]) -> Option<Entry> {
    let position = try_install(slot, bytes).ok()?;
    // SAFETY: in wasm a function pointer is a position in the table, where a function of this type now stands.
    Some(unsafe { std::mem::transmute::<usize, Entry>(position as usize) })
}

/// Must be called once before any kernel runs. Says whether generated code will use relaxed SIMD.
#[wasm_bindgen]
pub fn start() -> bool {
    let relaxed = WebAssembly::validate(&Uint8Array::from(&codegen::relaxed_probe()[..])).unwrap_or(false);
    let shared = !wasm_bindgen::memory().unchecked_into::<Memory>().buffer().is_instance_of::<ArrayBuffer>();
    codegen::set_host(Host { target: Target { relaxed, shared }, install });
    relaxed
}

#[wasm_bindgen(js_name = kernelCount)]
pub fn kernel_count() -> usize {
    codegen::cached_count()
}
