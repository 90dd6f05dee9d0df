const section = (id, ...body) => [id, body.length, ...body];
const V128 = 0x7b;
// No locals; `local.get 0` three times; `f32x4.relaxed_madd`; `end`.
const BODY = [0, 0x20, 0, 0x20, 0, 0x20, 0, 0xfd, 0x85, 0x02, 0x0b];

/** A wasm module with one relaxed instruction. */
export const RELAXED_MODULE = Uint8Array.of(
  ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  ...section(1, 1, 0x60, 1, V128, 1, V128),
  ...section(3, 1, 0),
  ...section(10, 1, BODY.length, ...BODY),
);
