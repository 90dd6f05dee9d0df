//! Workers that claim pieces of the caller's job.
//!
//! The caller may be a page's main thread, which cannot block, and a worker may never start. So the caller claims
//! pieces like everyone else, and spins only for pieces that a worker has already begun.

use core::arch::wasm32::{memory_atomic_notify, memory_atomic_wait32};
use std::cell::{Cell, UnsafeCell};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};

type Work = dyn Fn(usize) + Sync;

struct Job(UnsafeCell<Option<*const Work>>);

// SAFETY: the job is written only while no piece is unclaimed or running, and read only by the holder of a piece.
unsafe impl Sync for Job {}

static JOB: Job = Job(UnsafeCell::new(None));
static BUSY: AtomicBool = AtomicBool::new(false);
static PIECES: AtomicUsize = AtomicUsize::new(0);
static UNCLAIMED: AtomicUsize = AtomicUsize::new(0);
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
static THREADS: AtomicUsize = AtomicUsize::new(1);
static SLEEPERS: AtomicUsize = AtomicUsize::new(0);
static WORKERS: AtomicUsize = AtomicUsize::new(0);
/// The number of a piece that a dying worker handed back, plus one. Zero if there is none.
static ABANDONED: AtomicUsize = AtomicUsize::new(0);
/// Whether a piece that may have been partly written was run again.
static TORN: AtomicBool = AtomicBool::new(false);
/// Changes with every job; idle workers sleep on it.
static BELL: AtomicI32 = AtomicI32::new(0);

thread_local! {
    static HELD: Cell<Option<usize>> = const { Cell::new(None) };
}

/// About 100 µs. A running program usually makes its next call sooner than a sleeping worker could wake.
const SPINS_BEFORE_SLEEP: u32 = 200_000;

pub fn threads() -> usize {
    THREADS.load(SeqCst)
}

/// Workers numbered `count` and above take no part in jobs. The calling thread is number 0.
pub fn set_threads(count: usize) {
    THREADS.store(count.max(1), SeqCst);
}

pub fn run(pieces: usize, work: &(dyn Fn(usize) + Sync)) {
    if BUSY.swap(true, SeqCst) {
        return (0..pieces).for_each(work);
    }
    // SAFETY: no piece exists yet, so nobody reads the job; and this call outlasts every piece, so the borrow whose
    // lifetime is erased here outlasts every use.
    unsafe { *JOB.0.get() = Some(std::mem::transmute::<&(dyn Fn(usize) + Sync), *const Work>(work)) };
    PIECES.store(pieces, SeqCst);
    UNFINISHED.store(pieces, SeqCst);
    UNCLAIMED.store(pieces, SeqCst);
    BELL.fetch_add(1, SeqCst);
    if SLEEPERS.load(SeqCst) > 0 {
        // SAFETY: the pointer is to a live, aligned atomic.
        unsafe { memory_atomic_notify(BELL.as_ptr(), u32::MAX) };
    }
    claim_pieces();
    while UNFINISHED.load(SeqCst) > 0 {
        if let Some(piece) = ABANDONED.load(SeqCst).checked_sub(1) {
            ABANDONED.store(0, SeqCst);
            work(piece);
            UNFINISHED.fetch_sub(1, SeqCst);
        }
    }
    BUSY.store(false, SeqCst);
}

fn claim_pieces() {
    while let Ok(left) = UNCLAIMED.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)) {
        // SAFETY: holding a piece keeps `run` from returning, so the job is set and alive.
        if let Some(work) = unsafe { (*JOB.0.get()).map(|work| &*work) } {
            let piece = PIECES.load(SeqCst) - left;
            HELD.set(Some(piece));
            work(piece);
            HELD.set(None);
        }
        UNFINISHED.fetch_sub(1, SeqCst);
    }
}

/// For a worker that has failed at an unknown point. Running its piece again could apply an update twice.
pub fn abandon() {
    TORN.fetch_or(HELD.get().is_some(), SeqCst);
    hand_back();
}

/// Whether the result of the last job is in doubt. Each such job is reported once.
#[inline(always)]
pub fn was_torn() -> bool {
    TORN.load(SeqCst) && TORN.swap(false, SeqCst)
}

/// Hands the piece that this worker cannot finish to the calling thread, which would otherwise wait for ever.
pub fn hand_back() {
    if let Some(piece) = HELD.take() {
        while ABANDONED.compare_exchange(0, piece + 1, SeqCst, SeqCst).is_err() {}
    }
}

/// A worker's main loop.
pub fn serve() -> ! {
    let number = WORKERS.fetch_add(1, SeqCst) + 1;
    loop {
        let bell = BELL.load(SeqCst);
        if number < threads() {
            claim_pieces();
            if (0..SPINS_BEFORE_SLEEP).any(|_| BELL.load(SeqCst) != bell) {
                continue;
            }
        }
        SLEEPERS.fetch_add(1, SeqCst);
        // SAFETY: the pointer is to a live, aligned atomic, and workers are allowed to block.
        unsafe { memory_atomic_wait32(BELL.as_ptr(), bell, -1) };
        SLEEPERS.fetch_sub(1, SeqCst);
    }
}
