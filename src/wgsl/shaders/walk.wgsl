// Where several arrays are at step `i` of a loop nest. The nest is a table, so one pipeline serves every layout but
// the commonest, IS_FLAT, which has one axis at the most.
//
// A row is WIDTH vectors. The first row holds the starts and ends with the number of axes. Each of the others holds the
// strides along one axis, the innermost first, and ends with its length.

alias Places = array<vec4u, WIDTH>;

fn walk(first: u32, i: u32) -> Places {
  var at: Places;
  for (var v = 0u; v < WIDTH; v++) { at[v] = p.table[first + v]; }
  if (IS_FLAT) {
    for (var v = 0u; v < WIDTH; v++) { at[v] += i * p.table[first + WIDTH + v]; }
    return at;
  }
  let axes = at[WIDTH - 1u].w;
  var rest = i;
  for (var axis = 1u; axis <= axes; axis++) {
    let row = first + axis * WIDTH;
    var steps = rest;
    if (axis < axes) {
      let len = p.table[row + WIDTH - 1u].w;
      rest /= len;
      steps -= rest * len;
    }
    for (var v = 0u; v < WIDTH; v++) { at[v] += steps * p.table[row + v]; }
  }
  return at;
}
