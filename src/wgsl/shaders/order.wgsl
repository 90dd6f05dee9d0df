// Maps elements to unsigned keys that sort in the same order. NaN is the largest, and -0 equals 0.

const NAN_KEY = 0xffffffffu;

fn key_of(x: u32) -> u32 {
  if (IS_FLOAT) { return select(U(rank(x)) ^ SIGN, NAN_KEY, is_nan(x)); }
  return select(x, x ^ SIGN, IS_SIGNED);
}

fn element_of(key: u32) -> u32 {
  if (IS_FLOAT) { return U(abs(I(key ^ SIGN))) | (~key & SIGN); }
  return select(key, key ^ SIGN, IS_SIGNED);
}
