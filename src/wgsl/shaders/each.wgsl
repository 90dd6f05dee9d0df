// Calls `visit` for each index below `p.count`. A thread takes four indices, so that enough loads are in flight to fill
// the memory bus. With OWNS_WORDS the four are consecutive, so no other thread writes their packed word.

fn run(group: u32, thread: u32) {
  for (var turn = 0u; turn < 4u; turn++) {
    let i = select((4u * group + turn) * WORKGROUP + thread, 4u * (group * WORKGROUP + thread) + turn, OWNS_WORDS);
    if (i < p.count) { visit(i); }
  }
}
