// The value is an offset from the base's own place, or SIGN for an index that is out of bounds.

fn visit(i: u32) {
  let at = walk(p.places, i);
  let offset = value(at);
  if (offset == SIGN) { report(); } else { put(at[0].y, base(at[0].x + offset)); }
}
