// Finds the largest key (see order.wgsl). For a minimum, `p.flip` is all ones and reverses the order. NaN wins either
// way. A total's second word is the element's position, bit-inverted so that the first of equal elements wins.

const IDENTITY = vec2(0u, 0u);

fn lift(x: u32, j: u32) -> vec2u { return vec2(select(key_of(x) ^ p.flip, NAN_KEY, IS_FLOAT && is_nan(x)), ~j); }
fn combine(a: vec2u, b: vec2u) -> vec2u { return select(a, b, (b.x > a.x) | ((b.x == a.x) & (b.y > a.y))); }

fn result(a: vec2u) -> u32 {
  if (p.gives_position == 1u) { return ~a.y; }
  return select(element_of(a.x ^ p.flip), NAN, IS_FLOAT && a.x == NAN_KEY);
}

fn overflowed(a: vec2u) -> bool { return false; }
