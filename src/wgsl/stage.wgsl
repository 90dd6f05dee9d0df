// One stage of a fold. A workgroup makes `slots` results, each from `lanes` threads.
let along = inner == 1u;
let lane = select(thread / slots, thread % lanes, along);
let result = group * slots + select(thread % slots, thread / lanes, along);
let pieces = (len + span - 1u) / span;
let piece = result / inner % pieces;
let start = result / inner / pieces * len * inner + result % inner;
let end = select(0u, min(len, (piece + 1u) * span), result < count);

var total = IDENTITY;
var j = piece * span + lane;
for (; j + 3u * lanes < end; j += 4u * lanes) {
  let first = combine(load(start + j * inner, j), load(start + (j + lanes) * inner, j + lanes));
  let k = j + 2u * lanes;
  total = combine(total, combine(first, combine(load(start + k * inner, k), load(start + (k + lanes) * inner, k + lanes))));
}
for (; j < end; j += lanes) {
  total = combine(total, load(start + j * inner, j));
}

for (var half = lanes / 2u; half > 0u; half /= 2u) {
  if (lane >= half && lane < 2u * half) { totals[thread] = total; }
  workgroupBarrier();
  if (lane < half) { total = combine(total, totals[thread + half * select(slots, 1u, along)]); }
}
if (lane == 0u && result < count) { store(result, total); }
