//! Boundary modes, which define the values past the ends of an axis.

use crate::array::{BLOCK, Value};
use crate::plan::Plan;
use numlane_link::error::Result;

/// Filters treat `Constant` and `GridConstant` alike, and also `Wrap` and `GridWrap`. Interpolation does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Reflect,
    Constant,
    Nearest,
    Mirror,
    Wrap,
    GridConstant,
    GridWrap,
}

use Mode::*;

impl Mode {
    /// The index of the element that supplies the value at `position`, or `None` if the constant does.
    #[inline]
    pub fn index(self, position: i64, len: usize) -> Option<usize> {
        if (0..len as i64).contains(&position) { Some(position as usize) } else { self.outside(position, len as i64) }
    }

    #[inline(never)]
    fn outside(self, position: i64, len: i64) -> Option<usize> {
        let folded = |period: i64, last: i64| {
            let phase = position.rem_euclid(period.max(1));
            if phase < len { phase } else { last - phase }
        };
        Some(match self {
            Constant | GridConstant => return None,
            Nearest => position.clamp(0, len - 1),
            Wrap | GridWrap => position.rem_euclid(len),
            Reflect => folded(2 * len, 2 * len - 1),
            Mirror => folded(2 * len - 2, 2 * len - 2),
        } as usize)
    }
}

#[derive(Clone, Copy)]
pub struct Border {
    pub mode: Mode,
    pub constant: f64,
}

impl Border {
    pub fn read(plan: &mut Plan) -> Result<Self> {
        // In the order of `MODES` in js/ndimage/parameters.ts.
        let mode = plan.choice("mode", &[Reflect, Constant, Nearest, Mirror, Wrap, GridConstant, GridWrap])?;
        Ok(Self { mode, constant: plan.number() })
    }

    /// Fills the padding of a line. The line has `before` positions of padding, `len` of data and `after` of padding.
    /// Each position holds `lanes` values.
    pub fn extend<T: Value>(self, line: &mut [T], [before, len, after]: [usize; 3], lanes: usize) {
        for position in (0..before).chain(before + len..before + len + after) {
            let to = position * lanes;
            match self.mode.index(position as i64 - before as i64, len).map(|i| (before + i) * lanes) {
                // `copy_within` is a call into the engine, which is worth its cost only for many lanes.
                Some(from) if lanes >= BLOCK => line.copy_within(from..from + lanes, to),
                Some(from) => (0..lanes).for_each(|lane| line[to + lane] = line[from + lane]),
                None => line[to..][..lanes].fill(T::of(self.constant)),
            }
        }
    }
}
