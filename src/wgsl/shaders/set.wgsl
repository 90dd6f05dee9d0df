// Threads run in no order, so it takes three rounds to let the last of a repeated index win. Offsets are as for a gather.

fn visit(i: u32) {
  let at = walk(p.places, i);
  let offset = value(at);
  let place = at[0].x + offset;
  if (offset == SIGN) {
    report();
  } else if (p.round == 0u) {
    atomicStore(&winners[place], 0u);
  } else if (p.round == 1u) {
    atomicMax(&winners[place], i);
  } else if (atomicLoad(&winners[place]) == i) {
    put(place, given(at[0].y));
  }
}
