// One round of merging runs that are too long for workgroup memory.

fn item(i: u32) -> vec2u { return runs[i]; }

fn visit(i: u32) {
  let row = i - i % p.len;
  deliver(row, merged_place(row, p.len, i % p.len, p.width), runs[i]);
}
