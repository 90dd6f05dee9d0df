// torch.nn and torch.optim on the GPU.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, noise } from "../js/support/arrays.js";
import { countWork } from "./support/counts.js";
import { requireGpu } from "./support/devices.js";

await requireGpu();

const { nn, optim } = torch;

class Tagger extends nn.Module {
  tokens = new nn.Embedding(6, 8);
  encoder = new nn.TransformerEncoderLayer(8, 2, 16, 0);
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

test("dropout draws on the GPU, keeps the right share, and follows the seed", async () => {
  const ones = torch.ones(300, 100).cuda();
  const draw = () => nn.functional.dropout(ones, 0.25);
  torch.manualSeed(1);
  let first;
  assert.equal((await countWork(() => (first = draw()))).uploads, 0);
  const second = draw();
  torch.manualSeed(1);
  const [a, b, again] = await Promise.all([first, second, draw()].map(async (t) => (await t.cpu()).numpy()));
  assert.ok(np.arrayEqual(again, a));
  const shares = [a, a.mul(b), a.get("1:").mul(a.get(":-1"))].map((kept) => kept.gt(0).mean());
  assert.ok(np.allclose(np.stack(shares), [0.75, 0.5625, 0.5625], { atol: 0.02 }), `${shares}`);
});

test("multinomial draws on the GPU by the weights of each row", async () => {
  torch.manualSeed(2);
  const rows = [
    [0.5, 0, 0.25, 0.25],
    [0, 0.75, 0.25, 0],
  ];
  const weights = torch.tensor(rows).mul(3).cuda();
  const draws = [weights.multinomial(8000, true), weights.repeatInterleave(8000, 0).multinomial(1).view(2, 8000)];
  for (const drawn of draws) {
    const shares = np.nn.oneHot((await drawn.cpu()).numpy(), 4).mean(1);
    assert.ok(
      np.allclose(shares, rows, { atol: 0.025 }) && np.arrayEqual(shares.eq(0), np.equal(rows, 0)),
      `${shares}`,
    );
  }
});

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
