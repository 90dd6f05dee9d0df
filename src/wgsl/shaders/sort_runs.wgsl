// Sorts up to RUN elements in workgroup memory: several whole rows, or a part of one.

// A double buffer: each round reads one half and writes the other.
var<workgroup> items: array<vec2u, 2u * RUN>;

fn item(i: u32) -> vec2u { return items[i]; }

fn run(group: u32, thread: u32) {
  let parts = (p.len + RUN - 1u) / RUN;
  let rows = max(RUN / p.len, 1u);
  let first_row = group / parts * rows;
  let skipped = group % parts * RUN;
  let len = min(p.len - skipped, RUN);
  let count = min(rows, p.rows - first_row) * len;

  for (var i = thread; i < count; i += WORKGROUP) {
    items[i] = vec2(key_of(source(p.start + first_row * p.len + skipped + i)), skipped + i % len);
  }
  var half = 0u;
  for (var width = 1u; width < len; width *= 2u) {
    workgroupBarrier();
    for (var i = thread; i < count; i += WORKGROUP) {
      let first = i - i % len;
      items[RUN - half + first + merged_place(half + first, len, i % len, width)] = items[half + i];
    }
    half = RUN - half;
  }
  workgroupBarrier();
  for (var i = thread; i < count; i += WORKGROUP) {
    deliver((first_row + i / len) * p.len, skipped + i % len, items[half + i]);
  }
}
