// Whole training steps over torch.nn and torch.optim, compiled and not.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows, noise } from "./support/arrays.js";

const { nn, optim } = torch;
const F = nn.functional;

const data = (shape, salt) => torch.fromNumpy(noise(shape, "float64", salt));
const labels = (shape, count, salt) =>
  data(shape, salt)
    .add(1)
    .mul(0.499 * count)
    .long();

class Language extends nn.Module {
  tokens = new nn.Embedding(12, 16, { paddingIdx: 0 });
  encoder = new nn.TransformerEncoder(new nn.TransformerEncoderLayer(16, 2, 32, { batchFirst: true }), 2);
  head = new nn.Linear(16, 12, false);
  constructor() {
    super();
    this.head.weight = this.tokens.weight;
  }
  forward(ids) {
    return this.head.forward(this.encoder.forward(this.tokens.forward(ids), { isCausal: true })).transpose(1, 2);
  }
}

class Recurrent extends nn.Module {
  lstm = new nn.LSTM(3, 20, 2, { dropout: 0.2, bidirectional: true });
  gru = new nn.GRU(40, 3);
  forward(x) {
    return this.gru.forward(this.lstm.forward(x)[0])[1].squeeze(0);
  }
}

const dense = (width) =>
  new nn.Sequential(
    new nn.Linear(2, width, false),
    new nn.BatchNorm1d(width, { momentum: null }),
    new nn.Dropout(0.3),
    new nn.Linear(width, 3),
  );

const convolutional = () =>
  new nn.Sequential(
    new nn.Conv2d(2, 6, 3, { padding: 1, bias: false }),
    new nn.BatchNorm2d(6),
    new nn.ReLU(),
    new nn.MaxPool2d(2),
    new nn.Flatten(),
    new nn.Linear(96, 3),
  );

/** A model, and its inputs and targets for a step. The sizes reach each way of replaying. */
const PROBLEMS = {
  "a tiny network": [() => dense(2), (i) => [data([4, 2], i), labels([4], 3, i)]],
  "a wide network": [() => dense(700), (i) => [data([16, 2], i), labels([16], 3, i)]],
  "a convolutional network": [convolutional, (i) => [data([4, 2, 8, 8], i), labels([4], 3, i)]],
  "a transformer": [() => new Language(), (i) => [labels([3, 8], 12, i), labels([3, 8], 12, i + 50)]],
  "a recurrent network": [() => new Recurrent(), (i) => [data([4, 5, 3], i), labels([5], 3, i)]],
};

const STEPS = 18;

function train(makeModel, batch, makeOptimizer, transform) {
  torch.manualSeed(0);
  const model = makeModel().double();
  const optimizer = makeOptimizer(model.parameters());
  const scheduler = new optim.lrScheduler.CosineAnnealingLR(optimizer, STEPS);
  let runs = 0;
  const step = transform((x, y) => {
    runs++;
    optimizer.zeroGrad();
    const loss = F.crossEntropy(model.forward(x), y, { labelSmoothing: 0.1 });
    loss.backward();
    nn.utils.clipGradNorm_(model.parameters(), 0.5);
    optimizer.step();
    return loss;
  });
  const losses = [];
  for (let i = 0; i < STEPS; i++) {
    model.train(i % 6 < 4);
    if (i === 12) optimizer.paramGroups[0].weightDecay = 0.5;
    losses.push(step(...batch(i)).item());
    scheduler.step();
  }
  const state = Object.entries(model.stateDict()).map(([key, tensor]) => [key, tensor.numpy()]);
  return { runs, results: { losses: np.array(losses), ...Object.fromEntries(state) } };
}

for (const [name, [makeModel, batch]] of Object.entries(PROBLEMS)) {
  for (const makeOptimizer of [
    (params) => new optim.AdamW(params, 0.01),
    (params) => new optim.SGD(params, 0.1, 0.9),
  ]) {
    test(`a compiled step of ${name} is the eager one, with ${makeOptimizer}`, () => {
      const [eager, compiled] = [(fn) => fn, torch.compile].map((each) => train(makeModel, batch, makeOptimizer, each));
      // One recording for each mode, before the weight decay changes and after.
      assert.equal(compiled.runs, 4);
      for (const [key, expected] of Object.entries(eager.results))
        assertClose(compiled.results[key], expected, 1e-7, key);
    });
  }
}

test("a compiled step follows changes to the model and the optimizer", () => {
  const run = (transform) => {
    torch.manualSeed(0);
    const model = dense(4);
    const optimizer = new optim.Adam(model[0].parameters(), 0.1);
    const step = transform((x) => {
      model.zeroGrad();
      model.forward(x).sin().sum().backward();
      optimizer.step();
    });
    const changes = [
      () => optimizer.addParamGroup({ params: model[3].parameters(), lr: 0.05 }),
      () => optimizer.loadStateDict(optimizer.stateDict()),
      () => model.loadStateDict(dense(4).stateDict()),
      () => model.loadStateDict(dense(4).stateDict(), { assign: true }),
      () => Object.assign(model[2], { p: 0.6 }),
      () => Object.assign(model[1], { momentum: 0.5 }),
      () => model[3].requiresGrad_(false),
      () => optimizer.state.clear(),
      () => model.double(),
      () => {},
    ];
    for (const [i, change] of changes.entries()) {
      for (const salt of [i, i + 20]) step(data([5, 2], salt).float());
      change();
    }
    return np.concatenate(Object.values(model.stateDict()).map((tensor) => tensor.double().numpy().ravel()));
  };
  assertClose(
    run(torch.compile),
    run((fn) => fn),
    1e-3,
  );
});

test("a compiled step refuses a bad label, and has then changed nothing", () => {
  const model = dense(300);
  const optimizer = new optim.SGD(model.parameters(), 0.1);
  const step = torch.compile((y) => {
    optimizer.zeroGrad();
    F.crossEntropy(model.forward(data([2, 2], 0).float()), y).backward();
    optimizer.step();
  });
  const batch = (...values) => torch.tensor(values, { dtype: "int64" });
  step(batch(0, 1));
  const before = model[3].weight.tolist();
  assertThrows(() => step(batch(0, -1)), RangeError, /target -1 is out of bounds/);
  assert.deepEqual([model[3].weight.tolist(), model[1].numBatchesTracked.item()], [before, 2]);
});

test("what a replay could not repeat is refused inside compile", () => {
  const model = dense(2);
  const scheduler = new optim.lrScheduler.StepLR(new optim.SGD(model.parameters()), 1);
  for (const fn of [() => scheduler.step(), () => void model.eval(), () => void model.half()])
    assertThrows(torch.compile(fn), TypeError, /outside compile/);
});

test("16-bit parameters are updated through float32 state", () => {
  const weight = new nn.Parameter(torch.ones(2, { dtype: "float16" }));
  const optimizer = new optim.Adam([weight], 0.25);
  // The square of this gradient, and the default eps, are both 0 in float16.
  const closure = () =>
    weight
      .mul(torch.tensor([1e-4, 0], { dtype: "float16" }))
      .sum()
      .backward() ?? "loss";
  assert.equal(optimizer.step(closure), "loss");
  assert.deepEqual([weight.tolist(), optimizer.state.get(weight).exp_avg_sq.dtype], [[0.75, 1], "float32"]);
});

test("clipping leaves out missing gradients, and can refuse infinite ones", () => {
  const [used, unused] = [new nn.Parameter(torch.ones(2)), new nn.Parameter(torch.ones(2))];
  assert.equal(nn.utils.clipGradNorm_([used, unused], 1).item(), 0);
  used.grad = torch.tensor([3, 4]);
  assert.equal(nn.utils.clipGradNorm_(new Set([used, unused]), 10).item(), 5);
  used.grad = torch.tensor([Infinity, 0]);
  assertThrows(() => nn.utils.clipGradNorm_(used, 1, { errorIfNonfinite: true }), RangeError, /non-finite/);
});
