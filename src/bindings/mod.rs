//! The functions that JavaScript calls.
//!
//! A call's arrays and lists are written as words, and its own arguments are plain numbers.
//!
//! # Safety
//!
//! A function that reads a message or takes an address is `unsafe`. Its caller, js/runtime, keeps these invariants:
//!
//! A. Each address leads to an array of the dtype and layout given, which is held for the length of the call and
//!    meets the invariants of [`View`](crate::layout::View). A result that is given by address is apart from the rest.
//! B. Those arrays are initialized, results too. Their blocks belong to JavaScript, to which every byte of wasm memory
//!    has a value; the compiler cannot trace an address that comes back from there to its allocation.
#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "every function here has the one contract above")]

mod message;

// The GPU back end is a module of its own, fetched only by apps that use it.
cfg_select! {
    feature = "gpu" => {
        mod gpu;
        mod gpu_calls;
    }
    _ => {
        mod area;
        mod blocks;
        mod compute;
        mod contiguous;
        mod host;
        mod scalars;
        mod script;
        mod shapes;
        mod shortcuts;
        mod side;
        mod status;
        mod tables;
        #[cfg(target_feature = "atomics")]
        mod threads;
        mod types;
        mod windows;

        pub use host::start;
    }
}
