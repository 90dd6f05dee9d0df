// Replaces lanes.wgsl when one row takes the whole workgroup. Subgroup operations cut its nine barriers to two.
//
// WGSL does not specify which threads share a subgroup. So each subgroup stores its total at the index of its first
// thread, and marks that index in `firsts`.

var<workgroup> totals: array<u32, WORKGROUP>;
var<workgroup> firsts: array<atomic<u32>, WORKGROUP / 32u>;

fn across_lanes(is_max: bool, own: u32, row: Row) -> u32 {
  let shared_total = select(B(subgroupAdd(F(own))), subgroupMax(own), is_max);
  if (row.thread == subgroupMin(row.thread)) {
    totals[row.thread] = shared_total;
    atomicOr(&firsts[row.thread / 32u], 1u << (row.thread % 32u));
  }
  workgroupBarrier();
  var total = 0u;
  for (var word = 0u; word < WORKGROUP / 32u; word++) {
    for (var bits = atomicLoad(&firsts[word]); bits != 0u; bits &= bits - 1u) {
      total = combine(is_max, total, totals[32u * word + firstTrailingBit(bits)]);
    }
  }
  workgroupBarrier();
  return total;
}
