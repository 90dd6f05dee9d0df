// torch.nn and torch.optim on the GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, noise } from "../js/support/arrays.js";
import { requireGpu } from "./support/devices.js";

await requireGpu();

const { nn, optim } = torch;

class Tagger extends nn.Module {
  tokens = new nn.Embedding(6, 8);
  encoder = new nn.TransformerEncoderLayer(8, 2, 16, 0.1);
  lstm = new nn.LSTM(8, 8);
  norm = new nn.BatchNorm1d(8);
  head = new nn.Linear(8, 3);
  forward(ids) {
    const [states] = this.lstm.forward(this.encoder.forward(this.tokens.forward(ids), { isCausal: true }));
    return this.head.forward(this.norm.forward(states.mean(0)));
  }
}

const images = () =>
  new nn.Sequential(
    new nn.Conv2d(2, 4, 3, { padding: 1, bias: false }),
    new nn.BatchNorm2d(4),
    new nn.GELU(),
    new nn.Upsample({ scaleFactor: 1.5, mode: "bilinear" }),
    new nn.MaxPool2d(2),
    new nn.Flatten(),
    new nn.Linear(36, 3),
  );

const PROBLEMS = {
  "a tagger": [() => new Tagger(), () => np.arange(20).mod(6).reshape(5, 4).astype("int64")],
  "a convolutional network": [images, () => noise([4, 2, 4, 4], "float32")],
};

for (const [name, [makeModel, input]] of Object.entries(PROBLEMS)) {
  test(`${name} trains on the GPU as it does in wasm`, async () => {
    const [expected, actual] = ["cpu", "cuda"].map((device) => {
      torch.manualSeed(0);
      const model = makeModel().to(device);
      const optimizer = new optim.AdamW(model.parameters(), { lr: 0.01, eps: 1e-3 });
      const [x, y] = [input(), np.array([0, 1, 2, 1], "int64")].map((array) => torch.fromNumpy(array).to(device));
      for (let i = 0; i < 3; i++) {
        optimizer.zeroGrad();
        nn.functional.crossEntropy(model.forward(x), y).backward();
        nn.utils.clipGradNorm_(model.parameters(), 1);
        optimizer.step();
      }
      return model.eval().forward(x).detach();
    });
    assert.equal(actual.device, "cuda");
    assertClose((await actual.cpu()).numpy(), expected.numpy(), 1e-3);
  });
}

test("a module goes to the GPU and back with its gradients", async () => {
  const layer = new nn.Linear(2, 1);
  const [{ weight }, values] = [layer, layer.weight.tolist()];
  layer
    .cuda()
    .forward(torch.tensor([3, 4]).cuda())
    .backward();
  assert.equal(weight.device, "cuda");
  await layer.cpu();
  assert.deepEqual([weight.tolist(), weight.grad.tolist(), weight.requiresGrad], [values, [[3, 4]], true]);
});
