// Calls `visit` for each number below `p.count`. A thread takes four, so that enough loads are in flight to fill the
// memory bus. With OWNS_WORDS they are neighbours, and the thread is the only one that writes their word.

fn run(group: u32, thread: u32) {
  for (var turn = 0u; turn < 4u; turn++) {
    let i = select((4u * group + turn) * WORKGROUP + thread, 4u * (group * WORKGROUP + thread) + turn, OWNS_WORDS);
    if (i < p.count) { visit(i); }
  }
}
