// Reads factors four elements at a time. Each must be contiguous and aligned along its side or along its terms.

fn four_at(is_b: bool, at: u32) -> Four {
  if (is_b) { return b(at / 4u); }
  return a(at / 4u);
}

fn one_term(is_b: bool, side: u32, term: u32, end: u32) -> Four {
  if (term >= end) { return Four(); }
  return four_at(is_b, side + term_at(is_b, term).x);
}

// One vector for each of the four terms starting at `term`. Terms at or past `end` are zero.
fn square(is_b: bool, sides: Sides, term: u32, end: u32) -> Square {
  if (term >= end || !runs_along_terms(is_b)) {
    return Square(
      one_term(is_b, sides[0].x, term, end),
      one_term(is_b, sides[0].x, term + 1u, end),
      one_term(is_b, sides[0].x, term + 2u, end),
      one_term(is_b, sides[0].x, term + 3u, end),
    );
  }
  let q = four_at(is_b, sides[0].x + term);
  let r = four_at(is_b, sides[1].x + term);
  let s = four_at(is_b, sides[2].x + term);
  let t = four_at(is_b, sides[3].x + term);
  return Square(Four(q.x, r.x, s.x, t.x), Four(q.y, r.y, s.y, t.y), Four(q.z, r.z, s.z, t.z), Four(q.w, r.w, s.w, t.w));
}
