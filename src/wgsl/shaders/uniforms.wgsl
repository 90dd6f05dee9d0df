// Random numbers in [0, 1): a hash of each position, under two random keys.

// The finalizer of MurmurHash3, in which each bit of the result depends on every bit of the word.
fn scrambled(word: u32) -> u32 {
  let first = (word ^ (word >> 16u)) * 0x85ebca6bu;
  let second = (first ^ (first >> 13u)) * 0xc2b2ae35u;
  return second ^ (second >> 16u);
}

fn visit(i: u32) {
  put(i, B(f32(scrambled(scrambled(i + p.first_key) ^ p.second_key) >> 8u) * 0x1p-24f));
}
