// Shared by the matrix product kernels: reading the factors in 4×4 squares, and writing the result.
//
// A factor's "side" is the rows of `a` or the columns of `b`, and its "terms" are the axis that is summed over. A walk
// along either gives an address, an image row and an image column. A convolution uses the row and column to detect
// padding: a negative one wraps around, so one comparison checks both edges.

alias Four = vec4<Number>;
alias Square = array<Four, 4>;
alias Sides = array<vec3u, 4>;

fn from_float32(x: u32) -> f32 { return F(x); }
fn from_float16(x: u32) -> f32 { return unpack2x16float(x).x; }
fn from_bfloat16(x: u32) -> f32 { return F(x << 16u); }
fn from_int8(x: u32) -> f32 { return f32(I(x)); }
fn from_uint8(x: u32) -> f32 { return f32(x); }
fn from_word(x: u32) -> u32 { return x; }

fn four_float32(x: vec4u) -> vec4f { return bitcast<vec4f>(x); }
fn four_float16(x: vec2u) -> vec4f { return vec4(unpack2x16float(x.x), unpack2x16float(x.y)); }
fn four_bfloat16(x: vec2u) -> vec4f { return bitcast<vec4f>((x.xxyy << vec4(16u, 0u, 16u, 0u)) & vec4(0xffff0000u)); }
fn four_int8(x: u32) -> vec4f { return vec4f((vec4(I(x)) << vec4(24u, 16u, 8u, 0u)) >> vec4(24u)); }
fn four_uint8(x: u32) -> vec4f { return vec4f((vec4(x) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)); }
fn four_word(x: vec4u) -> vec4u { return x; }

// For plain matrices a walk has at most one axis. This special case makes the shader far quicker to compile.
fn place_of(first: u32, i: u32) -> vec3u {
  if (ARE_MATRICES) { return vec3(i * p.table[first + 1u].x, 0u, 0u); }
  return walk(first, i)[0].xyz;
}

// SIDE by SIDE results of one matrix, summed over one span of the terms.
struct Tile {
  // The start addresses of `a`, `b` and the result.
  starts: vec3u,
  corner: vec2u,
  first_term: u32,
  end_term: u32,
}

fn tile_of(number: u32) -> Tile {
  let across = (p.columns + SIDE - 1u) / SIDE;
  let down = (p.rows + SIDE - 1u) / SIDE;
  let piece = number / across / down % p.pieces;
  let starts = walk(p.stack, number / across / down / p.pieces)[0].xyz + vec3(0u, 0u, piece * p.size);
  let corner = SIDE * vec2(number / across % down, number % across);
  return Tile(starts, corner, piece * p.span, min((piece + 1u) * p.span, p.terms));
}

// The places of four consecutive rows of `a` or columns of `b`. Past the edge it repeats the last ones, whose results
// are discarded.
fn sides_of(is_b: bool, tile: Tile, offset: u32) -> Sides {
  let last = select(p.rows, p.columns, is_b) - 1u;
  let first = min(tile.corner[u32(is_b)] + offset, last & ~3u);
  var sides: Sides;
  for (var i = 0u; i < 4u; i++) {
    sides[i] = place_of(select(p.a_side, p.b_side, is_b), min(first + i, last));
    sides[i].x += tile.starts[u32(is_b)];
  }
  return sides;
}

fn term_at(is_b: bool, term: u32) -> vec3u { return place_of(select(p.a_terms, p.b_terms, is_b), term); }

fn runs_along_terms(is_b: bool) -> bool { return select(p.a_runs_along_terms, p.b_runs_along_terms, is_b) == 1u; }

fn put_row(start: u32, columns: vec4u, first: u32, sums: Four) {
  for (var j = 0u; j < 4u; j++) {
    if (first + j < p.columns) { out[start + columns[j]] = sums[j]; }
  }
}

// Writes four rows of four results, from `offset` within the tile.
fn put_square(tile: Tile, offset: vec2u, sums: Square) {
  let corner = tile.corner + offset;
  var columns: vec4u;
  for (var j = 0u; j < 4u; j++) { columns[j] = place_of(p.out_columns, corner.y + j).x; }
  let start = tile.starts.z + corner.x * p.out_row;
  if (corner.x < p.rows) { put_row(start, columns, corner.y, sums[0]); }
  if (corner.x + 1u < p.rows) { put_row(start + p.out_row, columns, corner.y, sums[1]); }
  if (corner.x + 2u < p.rows) { put_row(start + 2u * p.out_row, columns, corner.y, sums[2]); }
  if (corner.x + 3u < p.rows) { put_row(start + 3u * p.out_row, columns, corner.y, sums[3]); }
}

fn with_term(sums: Square, a: Four, b: Four) -> Square {
  return Square(sums[0] + a.x * b, sums[1] + a.y * b, sums[2] + a.z * b, sums[3] + a.w * b);
}
