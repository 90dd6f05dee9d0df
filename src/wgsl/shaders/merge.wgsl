// A merge sort of rows. An item is a key and its position in the row, so no two are equal and the sort is stable.

// The index that item `j` moves to when sorted runs of `width` are merged in pairs. The `len` items start at `first`.
fn merged_place(first: u32, len: u32, j: u32, width: u32) -> u32 {
  let own = item(first + j);
  let other = min(((j / width) ^ 1u) * width, len);
  var low = other;
  var high = min(other + width, len);
  while (low < high) {
    let middle = (low + high) / 2u;
    let rival = item(first + middle);
    if ((rival.x < own.x) | ((rival.x == own.x) & (rival.y < own.y))) { low = middle + 1u; } else { high = middle; }
  }
  return j / (2u * width) * (2u * width) + j % width + (low - other);
}

// Writes an item of the row that starts at `row`: to the runs for the next round, or to the result.
fn deliver(row: u32, place: u32, own: vec2u) {
  if (p.is_last == 0u) {
    next_runs[row + place] = own;
  } else if (GIVES_POSITIONS) {
    put(row + place, own.y);
  } else {
    put(row + place, source(p.start + row + own.y));
  }
}
