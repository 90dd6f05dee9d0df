//! The exact Euclidean distance transform, by Maurer's method: a lower envelope of parabolas along each axis in turn.

use crate::Call;
use crate::array::{DType, scratch};
use numlane_link::error::Result;
use numlane_link::filled;

/// A zero of the input, relative to the line that is being processed.
#[derive(Clone, Copy, Default)]
struct Site {
    position: f64,
    /// The square of its distance from the line.
    squared: f64,
    /// Its flat position in the input.
    flat: i32,
}

/// For an `f64` output, writes each element's distance to the nearest zero. For an `i32` output, writes that zero's
/// index along each axis.
pub fn transform(Call { input, mut plan, mut output, .. }: Call) -> Result<()> {
    let shape = plan.counts();
    let (sampling, input) = (plan.numbers(shape.len()), input.elements::<u8>());
    if output.dtype == DType::F64 {
        let distances = output.elements_mut();
        squared_distances(input, &shape, sampling, distances, &mut [])?;
        distances.iter_mut().for_each(|x| *x = x.sqrt());
        return Ok(());
    }
    let (nearest, others) = output.elements_mut::<i32>().split_at_mut(input.len());
    nearest.iter_mut().zip(input).zip(0..).for_each(|((flat, &x), own)| *flat = if x == 0 { own } else { -1 });
    squared_distances(input, &shape, sampling, &mut filled(0.0, input.len())?, nearest)?;
    for (indices, &len) in others.chunks_mut(input.len()).zip(&shape[1..]).rev() {
        for (index, flat) in indices.iter_mut().zip(nearest.iter_mut()) {
            (*index, *flat) = if *flat < 0 { (-1, -1) } else { (*flat % len as i32, *flat / len as i32) };
        }
    }
    Ok(())
}

/// Unless `nearest` is empty, also updates it to the flat position of each element's nearest zero.
#[inline(never)]
fn squared_distances(
    input: &[u8],
    shape: &[usize],
    sampling: &[f64],
    squared: &mut [f64],
    nearest: &mut [i32],
) -> Result<()> {
    squared.iter_mut().zip(input).for_each(|(to, &x)| *to = if x == 0 { 0.0 } else { f64::INFINITY });
    let mut inner = input.len();
    for (&len, &step) in shape.iter().zip(sampling) {
        inner /= len;
        let mut sites = scratch::<Site>(len, 1)?;
        for line in 0..input.len() / len {
            let places = (line / inner * len * inner + line % inner..).step_by(inner).take(len).enumerate();
            sites.clear();
            for (i, at) in places.clone().filter(|&(_, at)| squared[at] < f64::INFINITY) {
                let site =
                    Site { position: i as f64, squared: squared[at], flat: nearest.get(at).copied().unwrap_or(0) };
                while let [.., u, v] = sites[..] {
                    let (a, b) = ((v.position - u.position) * step, (site.position - v.position) * step);
                    let is_hidden = (a + b) * v.squared - b * u.squared - a * site.squared - a * b * (a + b) > 0.0;
                    if !is_hidden {
                        break;
                    }
                    sites.pop();
                }
                sites.push(site);
            }
            let mut ahead = &sites[..];
            for (i, at) in places.take_while(|_| !sites.is_empty()) {
                let distance = |site: &Site| site.squared + ((site.position - i as f64) * step).powi(2);
                while ahead.len() > 1 && distance(&ahead[1]) < distance(&ahead[0]) {
                    ahead = &ahead[1..];
                }
                squared[at] = distance(&ahead[0]);
                if let Some(flat) = nearest.get_mut(at) {
                    *flat = ahead[0].flat;
                }
            }
        }
    }
    Ok(())
}
