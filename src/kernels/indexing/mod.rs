//! Reading and writing through index arrays.
//!
//! Index arrays first become one list of offsets, which checks every index before anything is written. The indexed
//! array is then seen as outer axes, that list, and inner axes.

mod gather;
mod nonzero;
mod offsets;
mod scatter;

pub use gather::gather;
pub use nonzero::{nonzero, repeat_positions};
pub use offsets::{Bounds, Offsets, Pick};
pub use scatter::{Update, scatter};

use crate::layout::{Axis, Plan, View};

/// The axes that are not indexed, split into those before and after the index arrays' axes.
struct Surround {
    outer: Plan,
    /// All the inner axes but the last.
    inner: Plan,
    run: Axis,
}

impl Surround {
    fn new(base: View, landing: usize) -> Self {
        let (mut outer, mut inner) = (Plan::default(), Plan::default());
        outer.extend(base.shape(), 0..landing, &[base]);
        inner.extend(base.shape(), landing..base.shape().len(), &[base]);
        let run = inner.pop();
        Self { outer, inner, run }
    }
}
