//! Parses Python's index syntax: `"1:-1, ::2"`, `"..., None"`.

use super::index::Item;
use crate::error::{Result, range_error};

pub fn parse(text: &str) -> Result<Vec<Item>> {
    let list = text.trim();
    // As in Python, a comma may follow the last item.
    let list = list.strip_suffix(',').unwrap_or(list);
    list.split(',')
        .map(|part| {
            item(part.trim()).ok_or_else(|| {
                let part: String = part.trim().chars().take(40).collect();
                range_error!("\"{part}\" is not an index; {}", advice(&part))
            })
        })
        .collect()
}

fn advice(text: &str) -> &'static str {
    if text.contains('[') {
        "pass a list or an array as an argument of its own"
    } else if text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.') {
        "use whole numbers. For a bound in a 0-d array, write np.slice(i, null) or ${i.item()}"
    } else {
        "write an integer, start:stop:step, ... or None. For a variable, use np.slice or a template string"
    }
}

fn item(text: &str) -> Option<Item> {
    match text {
        "..." | "Ellipsis" => Some(Item::Ellipsis),
        "None" | "newaxis" | "np.newaxis" => Some(Item::NewAxis),
        _ if text.contains(':') => {
            let mut bounds = [None; 3];
            for (position, part) in text.split(':').map(str::trim).enumerate() {
                *bounds.get_mut(position)? = if matches!(part, "" | "None") { None } else { Some(integer(part)?) };
            }
            let [start, stop, step] = bounds;
            Some(Item::Slice { start, stop, step })
        }
        _ => integer(text).map(Item::Integer),
    }
}

/// Saturates, since a slice may name a bound of any size.
fn integer(text: &str) -> Option<i64> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text).trim_start();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let magnitude = digits.parse().unwrap_or(i64::MAX);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_kind_of_item() {
        let slice = |start, stop, step| Item::Slice { start, stop, step };
        let expected = [
            slice(Some(1), Some(-1), None),
            slice(None, None, Some(2)),
            Item::Ellipsis,
            Item::NewAxis,
            Item::Integer(-3),
        ];
        assert_eq!(parse(" 1:-1,::2 , ..., None, -3,").unwrap(), expected);
    }

    #[test]
    fn refuses_what_python_refuses() {
        for text in ["", ",", "1,,2", "1:2:3:4", "1.5", "a", "--1", "..", "1 2"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
