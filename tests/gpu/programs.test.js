// A whole network, written plainly with nothing freed: what it asks of WebGPU, and that it stays there.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import { Gpt2 } from "../../examples/models/gpt2.js";
import { assertClose } from "../js/support/arrays.js";
import { countWork } from "./support/counts.js";
import { requireGpu } from "./support/devices.js";

await requireGpu();

const [WIDTH, TOKENS, VOCABULARY] = [16, 12, 24];
const CONFIG = { n_layer: 2, n_head: 2 };
const mapValues = (record, fn) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, fn(value, key)]));

function initialWeights() {
  const rng = np.random.defaultRng(1);
  const draw = (...shape) => rng.standardNormal(shape, "float32").mul(0.4);
  const weights = { "wte.weight": draw(VOCABULARY, WIDTH), "wpe.weight": draw(TOKENS, WIDTH) };
  const layers = {
    ln_1: [1],
    "attn.c_attn": [1, 3],
    "attn.c_proj": [1, 1],
    ln_2: [1],
    "mlp.c_fc": [1, 4],
    "mlp.c_proj": [4, 1],
  };
  const named = [0, 1].flatMap((i) => Object.entries(layers).map(([name, sides]) => [`h.${i}.${name}`, sides]));
  for (const [name, sides] of [...named, ["ln_f", [1]]]) {
    weights[`${name}.weight`] = draw(...sides.map((side) => side * WIDTH));
    weights[`${name}.bias`] = draw(sides.at(-1) * WIDTH);
  }
  return weights;
}

/** Gives a function that takes one step of Adam, and gives the loss before it. */
function trainer(place) {
  const ids = place(
    np
      .arange(4 * TOKENS)
      .mul(7)
      .mod(VOCABULARY)
      .astype("int32")
      .reshape(4, TOKENS),
  );
  const lossAndGradients = np.valueAndGrad((weights) => {
    const model = new Gpt2(weights, CONFIG);
    const chances = np.nn.logSoftmax(model.logits(model.forward(ids).hidden));
    return np.takeAlongAxis(chances, ids.expandDims(-1), -1).mean().neg();
  });
  let weights = mapValues(initialWeights(), place);
  const [means, squares] = [0, 1].map(() => mapValues(weights, (weight) => np.zerosLike(weight)));
  return () => {
    const [loss, gradients] = lossAndGradients(weights);
    weights = mapValues(weights, (weight, key) => {
      means[key] = means[key].mul(0.9).add(gradients[key].mul(0.1));
      squares[key] = squares[key].mul(0.99).add(gradients[key].square().mul(0.01));
      return weight.sub(means[key].mul(0.01).div(squares[key].sqrt().add(1e-3)));
    });
    return loss.compute();
  };
}

test("a training step of a two-layer GPT is one submission, with few dispatches and no download", async () => {
  const [onCpu, onGpu] = [trainer((a) => a), trainer((a) => a.gpu())];
  const [losses, counts] = [[], []];
  for (let i = 0; i < 6; i++) counts.push(await countWork(() => losses.push(onGpu())));
  const { dispatches, submissions, pipelines, downloads } = counts.at(-1);
  assert.deepEqual([submissions, pipelines, downloads], [1, 0, 0]);
  assert.ok(dispatches < 150 && counts[0].pipelines < 40, JSON.stringify(counts));
  assertClose(await np.stack(losses).cpu(), np.stack(losses.map(onCpu)), 1e-3);
});

test("text is generated from float16 weights with one download", async () => {
  const weights = mapValues(initialWeights(), (weight) => (weight.ndim === 2 ? weight.astype("float16") : weight));
  const generate = (place) => {
    const [model, tokens] = [new Gpt2(mapValues(weights, place), CONFIG), [place(np.array([3, 1, 4], "int32"))]];
    for (let i = 0, cache; i < 8; i++) {
      const state = model.forward(tokens.at(-1), cache);
      tokens.push(np.topk(model.logits(state.hidden.get(-1)), 2)[1].get("1:"));
      cache = state.cache;
    }
    return np.concatenate(tokens);
  };
  let text;
  assert.equal((await countWork(() => (text = generate((a) => a.gpu())))).downloads, 0);
  assert.deepEqual((await text.cpu()).toArray(), generate((a) => a).toArray());
});
