//! Compiles generated kernels with the JavaScript engine.

use crate::codegen::{self, CAPACITY, Entry, Host, Target};
use js_sys::WebAssembly::{self, Instance, Memory, Module, Table};
use js_sys::{ArrayBuffer, Function, Object, Reflect, Uint8Array};
use std::cell::OnceCell;
use wasm_bindgen::prelude::*;

/// The slot after the cache's.
const PROBE_SLOT: usize = CAPACITY;

thread_local! {
    static LINKER: OnceCell<Linker> = const { OnceCell::new() };
}

/// What one thread needs to instantiate kernels. It is made once, because decoding its strings is slow.
struct Linker {
    table: Table,
    /// Where the kernels' slots begin in the table.
    first_slot: u32,
    imports: Object,
    /// `imports.host`: the memory, and each function that a kernel has called so far.
    host: Object,
    name_key: JsValue,
    run_key: JsValue,
}

impl Linker {
    fn new() -> Result<Self, JsValue> {
        let table: Table = wasm_bindgen::function_table().unchecked_into();
        let (imports, host) = (Object::new(), Object::new());
        Reflect::set(&host, &"memory".into(), &wasm_bindgen::memory())?;
        Reflect::set(&imports, &"host".into(), &host)?;
        let first_slot = table.grow(PROBE_SLOT as u32 + 1)?;
        Ok(Self { table, first_slot, imports, host, name_key: "name".into(), run_key: "run".into() })
    }

    /// Gives the kernel's position in the table.
    fn install(&self, slot: usize, bytes: &[u8]) -> Result<u32, JsValue> {
        let module = Module::new(&Uint8Array::from(bytes))?;
        // The first import is the memory. The others are functions, named by their positions in the table.
        for import in Module::imports(&module).iter().skip(1) {
            let name = Reflect::get(&import, &self.name_key)?;
            Reflect::set(&self.host, &name, &self.table.get(name.unchecked_into_f64() as u32)?.into())?;
        }
        let run: Function = Reflect::get(&Instance::new(&module, &self.imports)?.exports(), &self.run_key)?.unchecked_into();
        let position = self.first_slot + slot as u32;
        self.table.set(position, &run)?;
        Ok(position)
    }
}

fn install(slot: usize, bytes: &[u8]) -> Option<Entry> {
    let position = LINKER.with(|linker| {
        if linker.get().is_none() {
            _ = linker.set(Linker::new().ok()?);
        }
        linker.get()?.install(slot, bytes).ok()
    })?;
    // SAFETY: in wasm a function pointer is a position in the table, where a function of this type now stands.
    Some(unsafe { std::mem::transmute::<usize, Entry>(position as usize) })
}

/// Relaxed SIMD may fuse a multiply and an add or not, but an engine must always make the same choice.
fn rounds_once(probe: &[u8]) -> bool {
    // The square is 1 + 2ε + ε², and rounding it first loses the ε².
    let mut arguments = [1.0 + f64::EPSILON, -(1.0 + 2.0 * f64::EPSILON)];
    // SAFETY: the probe reads and writes only these two floats.
    install(PROBE_SLOT, probe).map(|run| unsafe { run(arguments.as_mut_ptr().cast(), 1) }).is_some() && arguments[0] != 0.0
}

/// Must be called once before any kernel runs. Says whether generated code will use relaxed SIMD.
#[wasm_bindgen]
pub fn start() -> bool {
    let shared = !wasm_bindgen::memory().unchecked_into::<Memory>().buffer().is_instance_of::<ArrayBuffer>();
    let probe = codegen::relaxed_probe(shared);
    let relaxed = WebAssembly::validate(&Uint8Array::from(&probe[..])).unwrap_or(false);
    crate::ir::set_mul_add_is_fused(relaxed && rounds_once(&probe));
    codegen::set_host(Host { target: Target { relaxed, shared }, install });
    relaxed
}

#[wasm_bindgen(js_name = kernelCount)]
pub fn kernel_count() -> usize {
    codegen::cached_count()
}
