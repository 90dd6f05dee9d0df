// One round of Stockham's FFT along the middle of three axes: RADIX transforms of length `p.done` become one.

// The twiddle factor exp(-2πi part / whole), or its conjugate for the inverse. The angle is reduced exactly, in
// integers.
fn root(part: u32, whole: u32) -> vec2f {
  let quarters = (4u * part + whole / 2u) / whole;
  var z = on_circle(f32(I(4u * part - quarters * whole)) / f32(whole));
  if ((quarters & 1u) == 1u) { z = vec2(-z.y, z.x); }
  if ((quarters & 2u) == 2u) { z = -z; }
  return vec2(z.x, select(-z.y, z.y, p.is_inverse == 1u));
}

fn times(a: vec2f, b: vec2f) -> vec2f { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

fn visit(i: u32) {
  let apart = p.len / RADIX;
  let j = i / p.inner % apart;
  let line = i / p.inner / apart * p.len * p.inner + i % p.inner;
  let frequency = j % p.done;

  var terms: array<vec2f, RADIX>;
  var roots: array<vec2f, RADIX>;
  for (var q = 0u; q < RADIX; q++) {
    terms[q] = source[p.start + line + (j + q * apart) * p.inner];
    if (q * frequency > 0u) { terms[q] = times(terms[q], root(q * frequency, p.done * RADIX)); }
    roots[q] = root(q, RADIX);
  }
  for (var s = 0u; s < RADIX; s++) {
    var sum = terms[0];
    for (var q = 1u; q < RADIX; q++) { sum += times(terms[q], roots[q * s % RADIX]); }
    out[line + ((j - frequency) * RADIX + frequency + s * p.done) * p.inner] = sum;
  }
}
