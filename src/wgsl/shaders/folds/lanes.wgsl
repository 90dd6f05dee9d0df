// Combines the totals of a row's threads by a tree reduction in workgroup memory. Every thread gets the result.

var<workgroup> totals: array<u32, WORKGROUP>;

fn across_lanes(is_max: bool, own: u32, row: Row) -> u32 {
  totals[row.thread] = own;
  for (var half = p.lanes / 2u; half > 0u; half /= 2u) {
    workgroupBarrier();
    if (row.lane < half) { totals[row.thread] = combine(is_max, totals[row.thread], totals[row.thread + half]); }
  }
  workgroupBarrier();
  let total = totals[row.thread - row.lane];
  workgroupBarrier();
  return total;
}
