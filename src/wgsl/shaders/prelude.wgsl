// WGSL may assume that there is no NaN or infinity, and may reorder float arithmetic. So floats are kept as their bits,
// compared as integers, and passed through `opaque` after each addition.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;
const ONE = 0x3f800000u;

fn F(x: u32) -> f32 { return bitcast<f32>(x); }
fn I(x: u32) -> i32 { return bitcast<i32>(x); }
fn B(x: f32) -> u32 { return bitcast<u32>(x); }
fn U(x: i32) -> u32 { return bitcast<u32>(x); }

// Returns `x`, but stops the compiler from optimizing across it, since it cannot know that `p.zero` is zero.
fn opaque(x: u32) -> u32 { return x ^ p.zero; }

fn size_of(x: u32) -> u32 { return x & ~SIGN; }
fn is_nan(x: u32) -> bool { return size_of(x) > INFINITY; }
fn rank(x: u32) -> i32 { return select(I(x), -I(size_of(x)), x >= SIGN); }
fn ordered(a: u32, b: u32) -> bool { return max(size_of(a), size_of(b)) <= INFINITY; }
fn less(a: u32, b: u32) -> bool { return ordered(a, b) & (rank(a) < rank(b)); }
fn at_most(a: u32, b: u32) -> bool { return ordered(a, b) & (rank(a) <= rank(b)); }
fn equal(a: u32, b: u32) -> bool { return ordered(a, b) & (rank(a) == rank(b)); }

fn to_signed(x: u32) -> u32 {
  let limit = select(~SIGN, SIGN, x >= SIGN);
  return select(select(U(i32(F(x))), limit, size_of(x) >= 0x4f000000u), 0u, is_nan(x));
}

fn to_unsigned(x: u32) -> u32 {
  return select(select(u32(F(x)), 0xffffffffu, x >= 0x4f800000u), 0u, x > INFINITY);
}

fn square_root(x: u32) -> u32 {
  return select(select(B(sqrt(F(x))), NAN, x > INFINITY), x, (size_of(x) == 0u) | (x == INFINITY));
}

// The mantissa of a positive number, with its leading one at bit 23, and the exponent that goes with that.
fn normalized(x: u32) -> vec2u {
  let shift = max(countLeadingZeros(x), 8u) - 8u;
  return vec2(((x << shift) & 0x7fffffu) | 0x800000u, max(x >> 23u, 1u) - shift);
}

// The device's division may be 2.5 ULP off, and `fma` need not be fused, so the quotient is corrected in integers.
fn divide(a: u32, b: u32) -> u32 {
  let sign = (a ^ b) & SIGN;
  let x = size_of(a);
  let y = size_of(b);
  if (!ordered(a, b) | ((x == y) & ((x == 0u) | (x == INFINITY)))) { return NAN; }
  if ((y == 0u) | (x == INFINITY)) { return sign | INFINITY; }
  if ((x == 0u) | (y == INFINITY)) { return sign; }

  let top = normalized(x);
  let bottom = normalized(y);
  let doubling = u32(top.x < bottom.x);
  let dividend = top.x << doubling;
  let reciprocal = 1.0 / f32(bottom.x);
  var quotient = u32(f32(dividend) * reciprocal * 0x1p23f);
  // Both products wrap, but their difference is small.
  quotient += U(i32(round(f32(I((dividend << 23u) - quotient * bottom.x)) * reciprocal)));
  let twice_left = 2 * I((dividend << 23u) - quotient * bottom.x);
  quotient += u32(twice_left > I(bottom.x)) - u32(twice_left < -I(bottom.x));

  let exponent = I(top.y - bottom.y - doubling) + 127;
  let lost = U(clamp(1 - exponent, 0, 26));
  let mantissa = (quotient + ((1u << lost) >> 1u)) >> lost;
  return sign | min((U(clamp(exponent - 1, 0, 254)) << 23u) + mantissa, INFINITY);
}

// The cosine and sine of an angle in quarter turns, from -0.5 to 0.5. The built-in ones are accurate to only 11 bits.
fn on_circle(quarters: f32) -> vec2f {
  let r = quarters * 1.5707963267948966;
  let s = r * r;
  let cosine = 1.0 + s * (-0.5 + s * (1.0 / 24.0 + s * (-1.0 / 720.0 + s / 40320.0)));
  return vec2(cosine, r + r * s * (-1.0 / 6.0 + s * (1.0 / 120.0 + s * (-1.0 / 5040.0 + s / 362880.0))));
}
