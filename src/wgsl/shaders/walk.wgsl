// Gives the addresses of several arrays at iteration `i` of a loop nest. A table describes the nest, so one pipeline
// serves every layout. The exception is the commonest one, IS_FLAT, which has at most one axis and its own pipeline.
//
// A row of the table is WIDTH vectors. The first row holds the start addresses, and ends with the number of axes. Each
// other row holds the strides along one axis, innermost axis first, and ends with that axis's length.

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
