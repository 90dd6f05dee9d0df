use super::Shape;
use crate::error::{Result, range_error};

/// Widens `shape` so that `other` broadcasts to it too.
pub fn broadcast_into(shape: &mut Shape, other: &[usize]) -> Result<()> {
    let pairs = shape.iter().rev().zip(other.iter().rev());
    if let Some((back, (a, b))) = pairs.enumerate().find(|&(_, (&a, &b))| a != b && a != 1 && b != 1) {
        let place = if back == 0 { "the last axis".into() } else { format!("axis -{}", back + 1) };
        return Err(range_error!("shapes {shape:?} and {other:?} do not broadcast ({a} against {b} on {place})"));
    }
    while shape.len() < other.len() {
        shape.insert(0, 1);
    }
    for (ours, &theirs) in shape.iter_mut().rev().zip(other.iter().rev()) {
        if *ours == 1 {
            *ours = theirs;
        }
    }
    Ok(())
}

pub fn check_broadcasts_to(from: &[usize], to: &[usize]) -> Result<()> {
    let fits = from.len() <= to.len() && from.iter().rev().zip(to.iter().rev()).all(|(&a, &b)| a == b || a == 1);
    if fits { Ok(()) } else { Err(range_error!("shape {from:?} does not broadcast to {to:?}")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_of_one_stretch() {
        let mut shape: Shape = [3, 1].into_iter().collect();
        broadcast_into(&mut shape, &[2, 1, 0]).unwrap();
        assert_eq!(shape[..], [2, 3, 0]);
    }

    #[test]
    fn a_mismatch_names_its_axis() {
        let error = broadcast_into(&mut [3, 4].into_iter().collect(), &[5]).unwrap_err();
        assert_eq!(error.message, "shapes [3, 4] and [5] do not broadcast (4 against 5 on the last axis)");
    }
}
