// One stage of a reduction over the middle of three axes. `p.lanes` threads reduce each `p.span` elements to one
// result.

var<workgroup> totals: array<vec2u, WORKGROUP>;

fn run(group: u32, thread: u32) {
  let lanes = p.lanes;
  let slots = WORKGROUP / lanes;
  let along = p.inner == 1u;
  let lane = select(thread / slots, thread % lanes, along);
  let number = group * slots + select(thread % slots, thread / lanes, along);
  let pieces = (p.len + p.span - 1u) / p.span;
  let piece = number / p.inner % pieces;
  let start = number / p.inner / pieces * p.len * p.inner + number % p.inner;
  let end = select(0u, min(p.len, (piece + 1u) * p.span), number < p.results);

  var total = IDENTITY;
  var j = piece * p.span + lane;
  // Four loads at a time keep the memory bus busy.
  for (; j + 3u * lanes < end; j += 4u * lanes) {
    let at = vec4(j) + lanes * vec4(0u, 1u, 2u, 3u);
    let i = start + at * p.inner;
    total = combine(total, combine(combine(load(i.x, at.x), load(i.y, at.y)), combine(load(i.z, at.z), load(i.w, at.w))));
  }
  for (; j < end; j += lanes) {
    total = combine(total, load(start + j * p.inner, j));
  }

  for (var half = lanes / 2u; half > 0u; half /= 2u) {
    if (lane >= half && lane < 2u * half) { totals[thread] = total; }
    workgroupBarrier();
    if (lane < half) { total = combine(total, totals[thread + half * select(slots, 1u, along)]); }
  }
  if (lane == 0u && number < p.results) { store(number, total); }
}
