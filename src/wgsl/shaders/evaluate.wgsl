fn visit(i: u32) {
  let at = walk(p.places, i);
  put(at[0].x, value(at));
}
