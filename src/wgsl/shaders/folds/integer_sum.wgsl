// A sum of integers in 64 bits. A total's second word is the high half, which detects overflow.

const IDENTITY = vec2(0u, 0u);

fn lift(x: u32, j: u32) -> vec2u { return vec2(x, select(0u, U(I(x) >> 31u), IS_SIGNED)); }
fn combine(a: vec2u, b: vec2u) -> vec2u { return vec2(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }
fn result(a: vec2u) -> u32 { return a.x; }
fn overflowed(a: vec2u) -> bool { return a.y != lift(a.x, 0u).y; }
