//! What the core and its side modules share.
//!
//! A side module is a wasm module that an app ships only if it uses it. It runs in the core's memory, on the calling
//! thread, and takes its allocations from the core. Its exports take addresses and lengths and give [`answer`].
//! The arrays at those addresses are initialized, results too: see invariant B in `src/bindings/mod.rs`.

pub mod code;
pub mod core;
pub mod dtype;
pub mod error;

use error::{Result, out_of_memory};

/// What an export gives: a count, or a negative number once the error has been left with the core.
pub fn answer(result: Result<usize>) -> i32 {
    result.map_or_else(core::fail, |value| value as i32)
}

pub fn done(result: Result<()>) -> i32 {
    answer(result.map(|()| 0))
}

/// A list of `len` copies of `value`, or an error where `vec!` would abort.
pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(len).map_err(|_| out_of_memory())?;
    list.resize(len, value);
    Ok(list)
}

/// Makes the crate a side module.
#[macro_export]
macro_rules! side_module {
    () => {
        #[cfg(target_arch = "wasm32")]
        #[global_allocator]
        static ALLOCATOR: $crate::core::Allocator = $crate::core::Allocator;

        /// After a trap, tells a library that could not allocate from one that panicked.
        #[unsafe(no_mangle)]
        pub extern "C" fn starved() -> bool {
            $crate::core::Allocator::starved()
        }
    };
}
