//! Runs independent pieces of work on the caller and any workers. Without shared memory there are no workers.

#[cfg(target_feature = "atomics")]
pub mod pool;

use std::ops::Range;

/// Work below this many cheap element operations stays on the caller: waking a worker would cost more.
const WORTH_SHARING: u64 = 100_000;

/// More pieces than threads, so that a worker that wakes late or runs slowly does not hold up the others.
const PIECES_PER_THREAD: usize = 8;

/// The threads that work of this cost would be divided among.
pub fn threads_for(cost: u64) -> usize {
    #[cfg(target_feature = "atomics")]
    let threads = pool::threads();
    #[cfg(not(target_feature = "atomics"))]
    let threads = 1;
    if cost < WORTH_SHARING { 1 } else { threads }
}

/// Calls `work` on ranges that together cover `0..count`. Results must not depend on where the ranges split.
///
/// `cost` is the whole job's, in cheap element operations. A job started from within `work` runs on that thread.
pub fn for_ranges(count: usize, cost: u64, work: &(dyn Fn(Range<usize>) + Sync)) {
    let threads = threads_for(cost);
    if threads == 1 || count < 2 {
        return work(0..count);
    }
    let piece = count.div_ceil(threads * PIECES_PER_THREAD);
    let run_piece = |index: usize| work(index * piece..count.min((index + 1) * piece));
    #[cfg(target_feature = "atomics")]
    pool::run(count.div_ceil(piece), &run_piece);
    #[cfg(not(target_feature = "atomics"))]
    (0..count.div_ceil(piece)).for_each(run_piece);
}

/// Ends a worker that has not written any of its piece. The calling thread runs that piece instead.
pub fn give_up() -> ! {
    #[cfg(target_feature = "atomics")]
    pool::hand_back();
    std::process::abort()
}
