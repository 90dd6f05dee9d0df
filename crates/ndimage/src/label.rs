//! Connected components, by union-find over runs of elements. They are numbered in the order that they first appear.

use crate::Call;
use crate::array::{advance, scratch};
use numlane_link::error::Result;

fn root(parents: &mut [u32], mut label: u32) -> u32 {
    while parents[label as usize] != label {
        let grandparent = parents[parents[label as usize] as usize];
        parents[label as usize] = grandparent;
        label = grandparent;
    }
    label
}

/// The second array is the structuring element, which is symmetric and has length 3 on each axis.
pub fn label(Call { input, mut plan, second, mut output }: Call) -> Result<()> {
    let shape = plan.counts();
    let (features, structure, labels) = (input.elements::<u8>(), second.elements::<u8>(), output.elements_mut::<u32>());
    let last = shape.len() - 1;
    let (width, joins_along_row) = (shape[last], structure[structure.len() / 2 - 1] != 0);
    let mut parents = vec![0];
    let (mut index, mut offset, threes) = (vec![0usize; last], vec![0; last], vec![3; last]);
    // For each earlier row next to this one: its start, and whether the structure connects to its element on the left,
    // directly in line, and on the right.
    let mut neighbours = scratch::<(usize, [u8; 3])>(structure.len() / 6, 1)?;
    for start in (0..features.len()).step_by(width) {
        neighbours.clear();
        offset.fill(0);
        for &links in &structure.as_chunks::<3>().0[..structure.len() / 6] {
            let row = (0..last).try_fold(0, |flat, axis| {
                Some(flat * shape[axis] + (index[axis] + offset[axis]).checked_sub(1).filter(|&i| i < shape[axis])?)
            });
            neighbours.extend(row.filter(|_| links != [0; 3]).map(|row| (row * width, links)));
            advance(&mut offset, &threes);
        }
        parents.try_reserve(width).map_err(|_| numlane_link::error::out_of_memory())?;
        let (earlier, own) = labels.split_at_mut(start);
        let (row, own) = (&features[start..][..width], &mut own[..width]);
        own.fill(0);
        let mut end = 0;
        while let Some(first) = (end..width).find(|&x| row[x] != 0) {
            end = (first + 1..width).find(|&x| row[x] == 0 || !joins_along_row).unwrap_or(width);
            let mut label = 0;
            for &(other, [left, in_line, right]) in &neighbours {
                let (other, mut seen) = (&earlier[other..][..width], 0);
                // A run of one element may touch both diagonal neighbours but not the one between them. A longer run
                // touches a contiguous range.
                let skipped = if in_line == 0 && end == first + 1 { first } else { width };
                let from = if left != 0 { first.saturating_sub(1) } else { first + usize::from(in_line == 0) };
                let to = if right != 0 { width.min(end + 1) } else { end - usize::from(in_line == 0) };
                for (x, &touched) in other.iter().enumerate().take(to).skip(from) {
                    if touched != seen && touched != 0 && x != skipped {
                        seen = touched;
                        let found = root(&mut parents, touched);
                        let (low, high) =
                            if label == 0 { (found, found) } else { (found.min(label), found.max(label)) };
                        parents[high as usize] = low;
                        label = low;
                    }
                }
            }
            if label == 0 {
                label = parents.len() as u32;
                parents.push(label);
            }
            own[first..end].fill(label);
        }
        advance(&mut index, &shape);
    }
    // A parent's label is less than its child's, so the parent has its final number by the time the child is reached.
    let mut count = 0;
    for label in 1..parents.len() {
        let parent = parents[label] as usize;
        count += u32::from(parent == label);
        parents[label] = if parent == label { count } else { parents[parent] };
    }
    labels.iter_mut().for_each(|label| *label = parents[*label as usize]);
    Ok(())
}
