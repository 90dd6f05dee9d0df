// Reports a fault if the value is true anywhere.

fn visit(i: u32) {
  if (value(walk(p.places, i)) != 0u) { report(); }
}
