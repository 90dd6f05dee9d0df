// A sum of floats, or with IS_PRODUCT a product.

const IDENTITY = vec2(select(0u, ONE, IS_PRODUCT), 0u);

fn lift(x: u32, j: u32) -> vec2u { return vec2(x, 0u); }
fn combine(a: vec2u, b: vec2u) -> vec2u { return vec2(B(select(F(a.x) + F(b.x), F(a.x) * F(b.x), IS_PRODUCT)), 0u); }
fn result(a: vec2u) -> u32 { return a.x; }
fn overflowed(a: vec2u) -> bool { return false; }
