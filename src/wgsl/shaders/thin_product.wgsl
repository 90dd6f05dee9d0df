// The product kernel for a vector times a matrix, and other results with a short side. It does not stage the factors in
// workgroup memory, since threads would share little. A tile is one 4×4 square, and `p.lanes` threads take its terms in
// turn.

var<workgroup> totals: array<Square, WORKGROUP>;

fn run(group: u32, thread: u32) {
  let slots = WORKGROUP / p.lanes;
  let are_adjacent = p.lanes_are_adjacent == 1u;
  let lane = select(thread / slots, thread % p.lanes, are_adjacent);
  let number = group * slots + select(thread % slots, thread / p.lanes, are_adjacent);
  let tile = tile_of(min(number, p.tiles - 1u));
  let rows = sides_of(false, tile, 0u);
  let columns = sides_of(true, tile, 0u);

  var sums: Square;
  for (var term = tile.first_term + 4u * lane; term < tile.end_term; term += 4u * p.lanes) {
    let left = square(false, rows, term, tile.end_term);
    let right = square(true, columns, term, tile.end_term);
    sums = with_term(with_term(sums, left[0], right[0]), left[1], right[1]);
    sums = with_term(with_term(sums, left[2], right[2]), left[3], right[3]);
  }

  for (var half = p.lanes / 2u; half > 0u; half /= 2u) {
    if (lane >= half && lane < 2u * half) { totals[thread] = sums; }
    workgroupBarrier();
    if (lane < half) {
      let other = totals[thread + half * select(slots, 1u, are_adjacent)];
      sums = Square(sums[0] + other[0], sums[1] + other[1], sums[2] + other[2], sums[3] + other[3]);
    }
  }
  if (lane == 0u && number < p.tiles) { put_square(tile, vec2(0u), sums); }
}
