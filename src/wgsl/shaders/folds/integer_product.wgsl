// A product of integers. A total's second word is the same product as a float, which is accurate enough to detect
// overflow.

const IDENTITY = vec2(1u, ONE);

fn lift(x: u32, j: u32) -> vec2u { return vec2(x, B(select(f32(x), f32(I(x)), IS_SIGNED))); }
fn combine(a: vec2u, b: vec2u) -> vec2u { return vec2(a.x * b.x, B(clamp(F(a.y) * F(b.y), -1e18, 1e18))); }
fn result(a: vec2u) -> u32 { return a.x; }
fn overflowed(a: vec2u) -> bool { return abs(F(a.y) - F(lift(a.x, 0u).y)) > 1e9; }
