// Computes sums and maxima of rows, and a step that uses them, in one dispatch. `p.lanes` threads pass over a row once
// for each stage, and only the first pass has to wait for memory. A sum's total is a float, and a maximum's is a key
// (see order.wgsl).

// Each finished stage's result for this thread's row.
var<private> results: array<u32, STAGES>;

fn combine(is_max: bool, a: u32, b: u32) -> u32 { return select(B(F(a) + F(b)), max(a, b), is_max); }

struct Row {
  number: u32,
  thread: u32,
  lane: u32,
  // The row's length, or zero for a thread that is past the last row.
  len: u32,
}

fn fold_row(stage: u32, is_max: bool, row: Row) {
  var total = 0u;
  for (var j = row.lane; j < row.len; j += p.lanes) {
    let x = staged(stage, walk(p.places, row.number * p.len + j));
    total = combine(is_max, total, select(x, key_of(x), is_max));
  }
  total = across_lanes(is_max, total, row);
  results[stage] = select(total, select(element_of(total), NAN, total == NAN_KEY), is_max);
}

fn run(group: u32, thread: u32) {
  let number = group * (WORKGROUP / p.lanes) + thread / p.lanes;
  let row = Row(number, thread, thread % p.lanes, select(0u, p.len, number < p.rows));
  fold_stages(row);
  if (row.lane == 0u && row.len > 0u) { put_results(number); }
  for (var j = row.lane; j < row.len; j += p.lanes) { finish(number * p.len + j); }
}
