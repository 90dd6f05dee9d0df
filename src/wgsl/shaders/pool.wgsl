// Max pooling: gives each window's largest element, or its position. The first of equal elements wins, but among NaNs
// the last does.
// A walk gives an address, a row and a column. A negative row or column wraps around, so one comparison detects the
// padding at both edges.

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
