// Reads factors of any layout, an element at a time.

fn factor_at(is_b: bool, at: vec3u) -> Number {
  if (!is_b) { return a(at.x); }
  if (ARE_MATRICES || (at.y < p.image_rows && at.z < p.image_columns)) { return b(at.x); }
  return Number();
}

fn one_term(is_b: bool, sides: Sides, term: u32, end: u32) -> Four {
  if (term >= end) { return Four(); }
  let at = term_at(is_b, term);
  return Four(
    factor_at(is_b, sides[0] + at),
    factor_at(is_b, sides[1] + at),
    factor_at(is_b, sides[2] + at),
    factor_at(is_b, sides[3] + at),
  );
}

// One vector for each of the four terms starting at `term`. Terms at or past `end` are zero.
fn square(is_b: bool, sides: Sides, term: u32, end: u32) -> Square {
  return Square(
    one_term(is_b, sides, term, end),
    one_term(is_b, sides, term + 1u, end),
    one_term(is_b, sides, term + 2u, end),
    one_term(is_b, sides, term + 3u, end),
  );
}
