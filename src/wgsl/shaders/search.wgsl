// A binary search: for each needle, counts the elements of its sorted row that come before it.

fn visit(i: u32) {
  let key = key_of(needles(p.first_needle + i));
  let row = p.first_element + i / p.row_needles * p.len;
  var low = 0u;
  var high = p.len;
  while (low < high) {
    let middle = (low + high) / 2u;
    let rival = key_of(list(row + middle));
    if ((rival < key) | ((rival == key) & (p.right == 1u))) { low = middle + 1u; } else { high = middle; }
  }
  put(i, low);
}
