// Scans one run of RUN elements along the middle axis, starting from the total of the earlier runs.

fn visit(i: u32) {
  let pieces = (p.len + RUN - 1u) / RUN;
  let piece = i / p.inner % pieces;
  let start = i / p.inner / pieces * p.len * p.inner + i % p.inner;
  var total = IDENTITY;
  if (piece > 0u) { total = earlier(i - p.inner); }
  for (var j = piece * RUN; j < min(p.len, (piece + 1u) * RUN); j++) {
    total = combine(total, load(start + j * p.inner, j));
    store(start + j * p.inner, total);
  }
}
