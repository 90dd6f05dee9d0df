// A scatter in which the last write to a repeated index wins. Threads run in no fixed order, so it takes three rounds:
// clear the winners, find them, and write. Offsets are as in gather.wgsl.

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
