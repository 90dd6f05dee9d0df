//! A bounded cache of generated kernels, each with a slot in the function table.
//!
//! Only the calling thread looks kernels up. Every thread has a table of its own, and compiles a kernel into it on
//! first use.

use super::Target;
use crate::error::{Result, out_of_memory, type_error};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};
use std::sync::{Arc, OnceLock};

pub const CAPACITY: usize = 512;

/// A kernel's code: takes the address of its arguments, and a count.
pub type Entry = unsafe extern "C" fn(*mut u8, usize);

/// What only JavaScript can do.
pub struct Host {
    pub target: Target,
    /// Compiles a module and puts its function in this thread's table, replacing what the slot held. Generated
    /// modules are valid, so this fails only when the engine has no memory for more code.
    pub install: fn(slot: usize, module: &[u8]) -> Option<Entry>,
}

#[derive(Clone)]
pub struct Kernel {
    slot: usize,
    /// Differs between any two kernels that share a slot.
    serial: u64,
    module: Arc<[u8]>,
    host: &'static Host,
}

#[derive(Default)]
struct Cache {
    /// Each kernel, and when it was last asked for.
    kernels: FxHashMap<Box<[u32]>, (Kernel, u64)>,
    clock: u64,
}

static HOST: OnceLock<Host> = OnceLock::new();

thread_local! {
    static EVICTIONS: Cell<usize> = const { Cell::new(0) };
    static CACHE: RefCell<Cache> = RefCell::default();
    /// The key, slot and serial of some kernels with two-word keys, by a hash of the key.
    static RECENT: [Cell<([u32; 2], usize, u64)>; 256] = const { [const { Cell::new(([0; 2], 0, 0)) }; 256] };
    static INSTALLED: [Cell<Option<(u64, Entry)>>; CAPACITY] = const { [const { Cell::new(None) }; CAPACITY] };
}

pub fn set_host(host: Host) {
    HOST.get_or_init(|| host);
}

/// How many kernels have been evicted. An [`Entry`] stays valid as long as this does not change.
pub fn evictions() -> usize {
    EVICTIONS.get()
}

pub fn cached_count() -> usize {
    CACHE.with_borrow(|cache| cache.kernels.len())
}

/// The kernel for `key`, generated if needed. A full cache evicts the least recently used, so all the kernels that one
/// call has fetched stay valid.
pub fn kernel(key: &[u32], generate: &dyn Fn(Target) -> Result<Vec<u8>>) -> Result<Kernel> {
    CACHE.with_borrow_mut(|cache| {
        cache.clock += 1;
        match cache.kernels.get_mut(key) {
            Some((kernel, used)) => {
                *used = cache.clock;
                Ok(kernel.clone())
            }
            None => cache.insert(key, generate),
        }
    })
}

/// A quicker [`kernel`], for a caller that runs it at once on this thread, where the lookup would be most of the work.
#[inline]
pub fn entry(key: [u32; 2], generate: &dyn Fn(Target) -> Result<Vec<u8>>) -> Result<Entry> {
    let place = ((key[0] ^ key[1] << 16).wrapping_mul(0x9e37_79b1) >> 24) as usize;
    let (known, slot, serial) = RECENT.with(|recent| recent[place].get());
    match INSTALLED.with(|installed| installed[slot].get()) {
        Some((current, entry)) if known == key && current == serial => Ok(entry),
        _ => kernel(&key, generate).map(|kernel| {
            RECENT.with(|recent| recent[place].set((key, kernel.slot, kernel.serial)));
            kernel.entry()
        }),
    }
}

impl Cache {
    #[cold]
    #[inline(never)]
    fn insert(&mut self, key: &[u32], generate: &dyn Fn(Target) -> Result<Vec<u8>>) -> Result<Kernel> {
        let host = HOST.get().ok_or_else(|| type_error!("generated kernels need a wasm engine"))?;
        let module = generate(host.target)?.into();
        let oldest = self.kernels.values().min_by_key(|(_, used)| *used).filter(|_| self.kernels.len() == CAPACITY);
        let slot = oldest.map_or(self.kernels.len(), |(kernel, _)| kernel.slot);
        EVICTIONS.set(evictions().wrapping_add(oldest.is_some().into()));
        let kernel = Kernel { slot, serial: self.clock, module, host };
        kernel.install().ok_or_else(out_of_memory)?;
        self.kernels.retain(|_, (kernel, _)| kernel.slot != slot);
        self.kernels.insert(key.into(), (kernel.clone(), self.clock));
        Ok(kernel)
    }
}

impl Kernel {
    #[cold]
    fn install(&self) -> Option<Entry> {
        let entry = (self.host.install)(self.slot, &self.module)?;
        INSTALLED.with(|installed| installed[self.slot].set(Some((self.serial, entry))));
        Some(entry)
    }

    /// The kernel's code for the current thread. Call this before writing anything: a worker that cannot compile it
    /// dies here, and its piece is run again from the start. The calling thread already has the code.
    pub fn entry(&self) -> Entry {
        match INSTALLED.with(|installed| installed[self.slot].get()) {
            Some((serial, entry)) if serial == self.serial => entry,
            _ => self.install().unwrap_or_else(|| crate::parallel::give_up()),
        }
    }
}
