//! Where each value starts in a sorted list.

use super::number::Number;

/// Writes those positions, and then the list's length, to `starts`, which is one longer than the list. Gives how many
/// values there are. NaNs, which are last, count as one if `equal_nan`.
pub fn starts<T: Number>(sorted: &[T], equal_nan: bool, starts: &mut [i32]) -> usize {
    let mut count = usize::from(!sorted.is_empty());
    starts[0] = 0;
    for (pair, position) in sorted.windows(2).zip(1..) {
        starts[count] = position;
        count += usize::from((pair[0] != pair[1]) & !(equal_nan & pair[0].is_nan()));
    }
    starts[count] = sorted.len() as i32;
    count
}
