//! Applies an index to a shape and strides.

use super::{MAX_DIMS, Shape, Strides};
use crate::error::{Error, Result, range_error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Integer(i64),
    Slice {
        start: Option<i64>,
        stop: Option<i64>,
        step: Option<i64>,
    },
    Ellipsis,
    NewAxis,
    /// An index array or mask over this many axes. The view keeps those axes whole, for a gather to pick from.
    Array(usize),
}

/// The view that the basic part of an index selects.
#[derive(Default)]
pub struct Selection {
    pub shape: Shape,
    pub strides: Strides,
    pub offset: isize,
    /// The axes of this view that index arrays pick from, one bit each.
    pub picked: u32,
    /// How many of the other axes come before the index arrays' own in the result.
    pub landing: usize,
}

impl Item {
    fn axes(&self) -> usize {
        match *self {
            Item::Integer(_) | Item::Slice { .. } => 1,
            Item::Ellipsis | Item::NewAxis => 0,
            Item::Array(axes) => axes,
        }
    }

    /// Beside an index array, NumPy counts integers as index arrays too.
    fn is_advanced(&self) -> bool {
        matches!(self, Item::Integer(_) | Item::Array(_))
    }
}

impl Selection {
    fn push(&mut self, len: usize, stride: isize) -> Result<()> {
        self.shape.try_push(len).map_err(|_| range_error!("the result would have more than {MAX_DIMS} dimensions"))?;
        self.strides.push(stride);
        Ok(())
    }
}

pub fn out_of_bounds(index: impl std::fmt::Display, axis: usize, len: usize) -> Error {
    range_error!("index {index} is out of bounds for axis {axis} of length {len}")
}

pub fn select(shape: &[usize], strides: &[isize], items: &[Item]) -> Result<Selection> {
    let used: usize = items.iter().map(Item::axes).sum();
    let Some(spare) = shape.len().checked_sub(used) else {
        return Err(range_error!("too many indices: {used} for shape {shape:?}"));
    };
    let ellipses = items.iter().filter(|item| **item == Item::Ellipsis).count();
    if ellipses > 1 {
        return Err(range_error!("an index can hold only one ellipsis"));
    }
    let mut view = Selection::default();
    let (mut axis, mut advanced_runs, mut in_run) = (0, 0, false);
    for item in items.iter().chain((ellipses == 0).then_some(&Item::Ellipsis)) {
        if item.is_advanced() && !in_run {
            advanced_runs += 1;
            // Index arrays keep their place only when they are all together.
            view.landing = if advanced_runs == 1 { view.shape.len() } else { 0 };
        }
        in_run = item.is_advanced();
        let count = if *item == Item::Ellipsis { spare } else { item.axes() };
        match *item {
            Item::Integer(index) => {
                let len = shape[axis] as i64;
                if !(-len..len).contains(&index) {
                    return Err(out_of_bounds(index, axis, shape[axis]));
                }
                view.offset += (if index < 0 { index + len } else { index }) as isize * strides[axis];
            }
            Item::Slice { start, stop, step } => {
                let (first, len, step) = resolve_slice(start, stop, step, shape[axis])?;
                view.offset += first as isize * strides[axis];
                view.push(len, strides[axis] * step)?;
            }
            Item::NewAxis => view.push(1, 0)?,
            Item::Ellipsis | Item::Array(_) => {
                for whole in axis..axis + count {
                    view.push(shape[whole], strides[whole])?;
                    view.picked |= u32::from(in_run) << (view.shape.len() - 1);
                }
            }
        }
        axis += count;
    }
    Ok(view)
}

/// Python's slice rules: gives the first index, the count and the step.
fn resolve_slice(
    start: Option<i64>,
    stop: Option<i64>,
    step: Option<i64>,
    len: usize,
) -> Result<(usize, usize, isize)> {
    let (len, step) = (len as i64, step.unwrap_or(1).max(-i64::MAX));
    if step == 0 {
        return Err(range_error!("a slice step cannot be zero"));
    }
    let (low, high) = if step > 0 { (0, len) } else { (-1, len - 1) };
    let place = |bound: i64| (if bound < 0 { bound + len } else { bound }).max(low).min(high);
    let first = start.map_or(if step > 0 { low } else { high }, place);
    let end = stop.map_or(if step > 0 { high } else { low }, place);
    Ok(match (end - first) * step.signum() {
        ..=0 => (0, 0, 1),
        span if span <= step.abs() && step.abs() > len => (first as usize, 1, 1),
        span => (first as usize, ((span - 1) / step.abs() + 1) as usize, step as isize),
    })
}

#[cfg(test)]
mod tests {
    use super::super::index_syntax::parse;
    use super::*;

    #[test]
    fn slices_follow_python() {
        // (index, offset, length, stride) on range(10)
        let cases = [("1::2", 1, 5, 2), ("::-1", 9, 10, -1), ("-3:", 7, 3, 1), ("8:1:-3", 8, 3, -3), ("5:2", 0, 0, 1)];
        for (text, offset, len, stride) in cases {
            let view = select(&[10], &[1], &parse(text).unwrap()).unwrap();
            assert_eq!((view.offset, view.shape[0], view.strides[0]), (offset, len, stride), "{text}");
        }
    }

    #[test]
    fn separated_index_arrays_land_first() {
        let all = Item::Slice { start: None, stop: None, step: None };
        let landing = |items: &[Item]| select(&[2, 3, 4, 5], &[60, 20, 5, 1], items).unwrap().landing;
        assert_eq!(landing(&[all, Item::Integer(0), Item::Array(1)]), 1);
        assert_eq!(landing(&[all, Item::Integer(0), all, Item::Array(1)]), 0);
    }
}
