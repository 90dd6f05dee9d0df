// A gather. `value` gives an offset from the current place in `base`, or SIGN for an index that is out of bounds.

fn visit(i: u32) {
  let at = walk(p.places, i);
  let offset = value(at);
  if (offset == SIGN) { report(); } else { put(at[0].y, base(at[0].x + offset)); }
}
