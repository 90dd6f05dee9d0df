import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { assertThrows, listOf, Refusal, typeOf } from "./support/arrays.js";

const gray = () => np.full([4, 5, 3], 0.5, "float32");

/** The one amount that was added to every pixel. */
function deltaOf(image) {
  assert.deepEqual([typeOf(image), image.shape, image.min().item()], ["float32", [4, 5, 3], image.max().item()]);
  return image.item(0) - 0.5;
}

const DRAWS = {
  randomBrightness: () => np.image.randomBrightness(gray(), 0.25),
  statelessRandomBrightness: (i) => np.image.statelessRandomBrightness(gray(), 0.25, [i % 20, Math.floor(i / 20)]),
};

for (const [name, draw] of Object.entries(DRAWS)) {
  test(`${name} spreads its deltas over the whole range`, () => {
    // A uniform draw leaves a quarter of the range empty 400 times in a row with a chance of 1e-49.
    const deltas = listOf(400, (i) => deltaOf(draw(i)));
    assert.ok(deltas.every((delta) => Math.abs(delta) <= 0.25));
    assert.ok([-2, -1, 0, 1].every((quarter) => deltas.some((delta) => Math.floor(8 * delta) === quarter)));
    assert.ok(new Set(deltas).size > 390);
  });
}

test("statelessRandomBrightness depends only on its seed", () => {
  const first = deltaOf(DRAWS.statelessRandomBrightness(7));
  DRAWS.randomBrightness();
  DRAWS.statelessRandomBrightness(8);
  assert.equal(deltaOf(DRAWS.statelessRandomBrightness(7)), first);
});

test("an integer image keeps its dtype and saturates", () => {
  for (let seed = 0; seed < 20; seed++) {
    const image = np.image.randomBrightness(np.array([[[0, 255]]], "uint8"), 0.25, seed);
    const [dark, light] = image.toTypedArray();
    assert.equal(typeOf(image), "uint8");
    assert.ok((dark === 0 || light === 255) && dark <= 64 && light >= 191);
  }
});

test("a negative range and a seed that is not two integers are refused", () => {
  assertThrows(() => np.image.randomBrightness(gray(), -1), RangeError);
  for (const seed of [undefined, [1], [1, 2, 3], [0.5, 1]]) {
    assertThrows(() => np.image.statelessRandomBrightness(gray(), 0.25, seed), Refusal);
  }
});
