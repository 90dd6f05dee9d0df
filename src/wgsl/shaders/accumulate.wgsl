// A scatter that combines each value with the element at its offset. Offsets are as in gather.wgsl. An element takes
// BITS bits of a 32-bit word.

fn visit(i: u32) {
  let at = walk(p.places, i);
  let offset = value(at);
  if (offset == SIGN) {
    report();
    return;
  }
  let place = at[0].x + offset;
  let term = given(at[0].y);
  let word = place / (32u / BITS);
  if (ADDS_WORDS) {
    atomicAdd(&words[word], term);
    return;
  }
  // WGSL has no float atomics, so this is a compare-and-swap loop.
  let shift = place * BITS % 32u;
  var old = atomicLoad(&words[word]);
  loop {
    let own = select(extractBits(old, shift, BITS), U(extractBits(I(old), shift, BITS)), IS_SIGNED);
    let swap = atomicCompareExchangeWeak(&words[word], old, insertBits(old, combined(own, term)[0], shift, BITS));
    if (swap.exchanged) { break; }
    old = swap.old_value;
  }
}
