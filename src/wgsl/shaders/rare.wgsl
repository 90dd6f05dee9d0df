// Slow paths for rare values. Each `rare_*` function replaces the scalar function of that name, which wasm kernels
// call.

fn high_product(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

// 32 bits from a table of 32 zeros followed by the binary fraction of 2 / pi, starting at bit `start`.
fn turns_per_radian(start: u32) -> u32 {
  var bits = array(0u, 0xa2f9836eu, 0x4e441529u, 0xfc2757d1u, 0xf534ddc0u, 0xdb629599u, 0x3c439041u, 0xfe5163abu, 0u);
  let shift = start & 31u;
  return (bits[start >> 5u] << shift) | ((bits[(start >> 5u) + 1u] >> 1u) >> (31u - shift));
}

// The sine of |x| plus `extra` quarter turns, for |x| >= 1. It uses Payne-Hanek reduction in 96-bit fixed point.
fn turned_sine(x: u32, extra: u32) -> u32 {
  if (size_of(x) >= INFINITY) { return NAN; }
  let mantissa = (x & 0x7fffffu) | 0x800000u;
  let start = (size_of(x) >> 23u) - 120u;
  let middle_factor = turns_per_radian(start + 32u);
  let carried = high_product(mantissa, turns_per_radian(start + 64u));
  let low = mantissa * middle_factor + carried;
  let high = mantissa * turns_per_radian(start) + high_product(mantissa, middle_factor) + u32(low < carried);
  let quarters = ((high + 0x20000000u) >> 30u) + extra;
  let head = I((high << 2u) | (low >> 30u));
  let tail = low << 2u;
  let turn = select(f32(head) + f32(tail) * 0x1p-32f, -(f32(~head) + f32(~tail) * 0x1p-32f), head < 0);
  let point = on_circle(turn * 0x1p-32f);
  return B(select(point.y, point.x, (quarters & 1u) == 1u)) ^ ((quarters << 30u) & SIGN);
}

fn rare_sin(x: u32) -> u32 { return turned_sine(x, 0u) ^ (x & SIGN); }
fn rare_cos(x: u32) -> u32 { return turned_sine(x, 1u); }
fn rare_tan(x: u32) -> u32 { return divide(rare_sin(x), rare_cos(x)); }

// For |x| >= 88, where only one of the two exponentials matters.
fn rare_cosh(x: u32) -> u32 {
  if (size_of(x) > 0x42b2d4fcu) { return INFINITY; }
  return min(B(exp(F(size_of(x)) - 88.0) * 8.258181e37), INFINITY - 1u);
}

fn rare_sinh(x: u32) -> u32 { return rare_cosh(x) | (x & SIGN); }

// Exact, by long division of the mantissas.
fn rare_fmod(a: u32, b: u32) -> u32 {
  if (!ordered(a, b) | (size_of(a) == INFINITY) | (size_of(b) == 0u)) { return NAN; }
  if (size_of(a) < size_of(b)) { return a; }
  let exponents = max(vec2(size_of(a), size_of(b)) >> vec2(23u), vec2(1u));
  let mantissas = vec2(size_of(a), size_of(b)) - ((exponents - 1u) << vec2(23u));
  var remainder = mantissas.x % mantissas.y;
  for (var exponent = exponents.x; exponent > exponents.y; exponent--) { remainder = (remainder << 1u) % mantissas.y; }
  let shift = min(countLeadingZeros(remainder) - 8u, exponents.y - 1u);
  return (a & SIGN) | select((remainder << shift) + ((exponents.y - 1u - shift) << 23u), 0u, remainder == 0u);
}

fn rare_pow(x: u32, y: u32) -> u32 {
  if ((size_of(y) == 0u) | (x == ONE) | ((size_of(x) == ONE) & (size_of(y) == INFINITY))) { return ONE; }
  if (!ordered(x, y)) { return NAN; }
  let is_large = size_of(y) >= 0x4b800000u;
  let is_whole = is_large | (floor(F(y)) == F(y));
  let sign = select(0u, x & SIGN, is_whole & !is_large & ((i32(F(y)) & 1) == 1));
  let is_extreme = (size_of(x) == 0u) | (size_of(x) == INFINITY);
  if ((x >= SIGN) & !is_whole & !is_extreme) { return NAN; }
  if (size_of(x) == ONE) { return sign | ONE; }
  let limit = sign | select(0u, INFINITY, (size_of(x) > ONE) == (y < SIGN));
  if (is_extreme | (size_of(y) > 0x60000000u)) { return limit; }
  // Near 1, the built-in logarithm has a small absolute error but a large relative one. So the mantissa's logarithm
  // uses a series.
  let subnormal = size_of(x) < 0x800000u;
  let parts = frexp(select(F(size_of(x)), f32(size_of(x)), subnormal));
  let low = parts.fract < 0.70710678;
  let m = select(parts.fract, 2.0 * parts.fract, low);
  let s = F(opaque(B(m - 1.0))) / (m + 1.0);
  let z = s * s;
  let fraction = 2.8853900817779268 * s * (1.0 + z * (1.0 / 3.0 + z * (0.2 + z * (1.0 / 7.0 + z / 9.0))));
  let power = F(y) * (f32(parts.exp - i32(low) - 149 * i32(subnormal)) + fraction);
  if ((power >= 128.0) | (power < -150.0)) { return limit; }
  return sign | B(exp2(power));
}

fn rare_integer_power(x: u32, y: u32) -> u32 {
  var result = 1u;
  var base = x;
  for (var exponent = y; exponent != 0u; exponent >>= 1u) {
    result *= select(1u, base, (exponent & 1u) == 1u);
    base *= base;
  }
  return result;
}
