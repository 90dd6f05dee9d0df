// The tiled product kernel. A workgroup computes one tile. It stages 16 terms of both factors in workgroup memory while
// it prefetches the next 16. Each thread fetches one 4×4 square, and keeps one, two or four squares of sums in
// registers.

const SQUARES = SIDE / 4u;
const IS_TALL = SIDE >= 64u;
const IS_WIDE = SIDE >= 128u;

var<workgroup> staged: array<vec4<Staged>, 2u * 16u * SQUARES>;

// An index into `staged`. The XOR swizzle spreads neighbouring threads' stores over the memory banks.
fn slot(is_b: bool, term: u32, place: u32) -> u32 { return (16u * u32(is_b) + term) * SQUARES + (place ^ (term / 4u * 2u)); }

fn run(group: u32, thread: u32) {
  let tile = tile_of(group);
  // Neighbouring threads fetch along their factor's contiguous direction, so that the loads coalesce.
  let is_b = thread >= SIDE;
  let own = thread % SIDE;
  let own_terms = 4u * select(own / SQUARES, own % 4u, runs_along_terms(is_b));
  let own_place = select(own % SQUARES, own / 4u, runs_along_terms(is_b));
  let sides = sides_of(is_b, tile, 4u * own_place);

  let across = select(SQUARES, SQUARES / 2u, IS_WIDE);
  let near = vec2(thread / across, thread % across);
  let far = near + SQUARES / 2u;
  var top_left: Square;
  var bottom_left: Square;
  var top_right: Square;
  var bottom_right: Square;

  var next = square(is_b, sides, tile.first_term + own_terms, tile.end_term);
  for (var done = tile.first_term; done < tile.end_term; done += 16u) {
    staged[slot(is_b, own_terms, own_place)] = vec4<Staged>(next[0]);
    staged[slot(is_b, own_terms + 1u, own_place)] = vec4<Staged>(next[1]);
    staged[slot(is_b, own_terms + 2u, own_place)] = vec4<Staged>(next[2]);
    staged[slot(is_b, own_terms + 3u, own_place)] = vec4<Staged>(next[3]);
    workgroupBarrier();
    next = square(is_b, sides, done + 16u + own_terms, tile.end_term);
    for (var term = 0u; term < 16u; term++) {
      let top = Four(staged[slot(false, term, near.x)]);
      let left = Four(staged[slot(true, term, near.y)]);
      top_left = with_term(top_left, top, left);
      if (IS_TALL) {
        let bottom = Four(staged[slot(false, term, far.x)]);
        bottom_left = with_term(bottom_left, bottom, left);
        if (IS_WIDE) {
          let right = Four(staged[slot(true, term, far.y)]);
          top_right = with_term(top_right, top, right);
          bottom_right = with_term(bottom_right, bottom, right);
        }
      }
    }
    workgroupBarrier();
  }

  put_square(tile, 4u * near, top_left);
  if (IS_TALL) { put_square(tile, 4u * vec2(far.x, near.y), bottom_left); }
  if (IS_WIDE) {
    put_square(tile, 4u * vec2(near.x, far.y), top_right);
    put_square(tile, 4u * far, bottom_right);
  }
}
