// The networks in examples/models, against PyTorch.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { Gpt2 } from "../../examples/models/gpt2.js";
import { resnet } from "../../examples/models/resnet.js";
import { assertNear } from "./support/arrays.js";
import { tinyGpt2, tinyResnet } from "./support/example-models.js";

const { config, weights, prompt, ids, logits } = tinyGpt2;
const model = new Gpt2(weights, config);
const tokens = np.array(ids, "int32");

test("GPT-2 gives PyTorch's logits, alone and in a batch", () => {
  assertNear(model.logits(model.forward(tokens).hidden), logits, 1e-5);
  assertNear(model.logits(model.forward(np.stack([np.flip(tokens), tokens])).hidden).get(1), logits, 1e-5);
});

for (const size of [1, 5]) {
  test(`GPT-2 gives the same logits from its cache, ${size} at a time`, () => {
    let state;
    for (let start = 0; start < ids.length; start += size) {
      const part = np.slice(start, start + size);
      state = model.forward(tokens.get(part), state?.cache);
      assertNear(model.logits(state.hidden), logits.get(part), 1e-5, `token ${start}`);
    }
  });
}

test("cached generation picks the tokens that PyTorch picks with no cache", () => {
  const generator = model.generate(prompt);
  const expected = ids.slice(prompt.length);
  assert.ok(new Set(expected).size > 3, "the expected tokens are too alike to show anything");
  assert.deepEqual(
    expected.map(() => generator.next().value),
    expected,
  );
});

test("ResNet gives PyTorch's logits", () => {
  assertNear(resnet(tinyResnet.weights, tinyResnet.images), tinyResnet.logits, 1e-5);
});
