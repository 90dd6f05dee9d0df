// The largest element of each window, or where it is. The first of equal ones counts, and so does the last NaN.
// A walk gives an address, a row and a column. One in the padding has wrapped, and so is too large.

fn visit(i: u32) {
  let window = walk(p.windows, i)[0].xyz;
  var best = SIGN | INFINITY;
  var position = SIGN;
  for (var tap = 0u; tap < p.tap_count; tap++) {
    let at = window + walk(p.taps, tap)[0].xyz;
    if (at.y < p.rows && at.z < p.columns) {
      let x = source(at.x);
      if ((position == SIGN) | less(best, x) | is_nan(x)) {
        best = x;
        position = at.y * p.columns + at.z;
      }
    }
  }
  put(i, select(best, position & ~SIGN, p.gives_positions == 1u));
}
