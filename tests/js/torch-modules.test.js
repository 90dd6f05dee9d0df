// torch.nn's modules: what they hold, checkpoints, conversion, scopes and refusals.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows, listOf, nameOf } from "./support/arrays.js";
import { assertTensor } from "./support/tensors.js";

const { nn, optim } = torch;
const F = nn.functional;

const keysOf = (entries) => entries.map(([key]) => key).join(" ");
const stateKeys = (module) => keysOf(Object.entries(module.stateDict()));
const valuesOf = (module) => Object.values(module.stateDict()).map((tensor) => tensor.tolist());

class Tied extends nn.Module {
  tokenTable = new nn.Embedding(40, 30);
  head = new nn.Linear(30, 40, { bias: false });
  constructor() {
    super();
    this.head.weight = this.tokenTable.weight;
  }
  forward(ids) {
    return this.head.forward(this.tokenTable.forward(ids));
  }
}

class Mixed extends nn.Module {
  myNorm = new nn.BatchNorm1d(2, { affine: false });
  logScale = new nn.Parameter(torch.zeros(1));
  blocks = [new nn.PReLU(), { inner: new nn.PReLU() }];
  list = new nn.ModuleList([new nn.ReLU(), this.blocks[0]]);
  table = new nn.Buffer(torch.ones(2));
  cache = new nn.Buffer(torch.ones(2), { persistent: false });
  plain = torch.ones(2);
  constructor() {
    super();
    this.registerBuffer("seenIds", torch.arange(2));
    this.registerBuffer("scratch", torch.ones(2), false);
    this.list.parent = this;
  }
}

test("fields are found under their own names, in lists and objects too", () => {
  const module = new Mixed();
  const statistics = "myNorm.running_mean myNorm.running_var myNorm.num_batches_tracked";
  assert.equal(keysOf(module.namedParameters()), "logScale blocks.0.weight blocks.1.inner.weight");
  assert.equal(keysOf(module.namedParameters({ recurse: false })), "logScale");
  assert.equal(keysOf(module.namedBuffers()), `table cache seenIds scratch ${statistics}`);
  assert.equal(module.buffers(false).length, 4);
  assert.equal(keysOf(module.namedChildren()), "myNorm blocks.0 blocks.1.inner list");
  assert.equal(keysOf(module.namedModules()), " myNorm blocks.0 blocks.1.inner list list.0");
  assert.equal(
    stateKeys(module),
    `logScale table seenIds ${statistics} blocks.0.weight blocks.1.inner.weight list.1.weight`,
  );
  module.seenIds = torch.arange(3);
  assertTensor(module.stateDict().seenIds, "int64", [0, 1, 2]);
});

test("a subclass of a layer keeps the names of its own fields", () => {
  class Adapted extends nn.BatchNorm1d {
    extraGain = new nn.Parameter(torch.ones(1));
  }
  assert.equal(stateKeys(new Adapted(2)), "weight bias extraGain running_mean running_var num_batches_tracked");
});

test("apply goes children first, and train reaches every module through its own method", () => {
  const module = new Mixed();
  const visited = [];
  assert.equal(
    module.apply((each) => visited.push(each)),
    module,
  );
  assert.deepEqual(new Set(visited), new Set(module.modules()));
  assert.deepEqual([visited.length, visited.at(-1)], [6, module]);
  assert.ok(visited.indexOf(module.list[0]) < visited.indexOf(module.list));

  assert.ok(
    module
      .eval()
      .modules()
      .every((each) => !each.training),
  );
  module.myNorm.train = () => {};
  const stayed = module
    .train()
    .namedModules()
    .filter(([, each]) => !each.training);
  assert.equal(keysOf(stayed), "myNorm");
});

test("containers index, grow and iterate", () => {
  const [first, second] = [new nn.Linear(2, 3), new nn.Tanh()];
  const list = new nn.ModuleList([first]).append(second);
  assert.deepEqual([list.length, list[0], list.get(-1), ...list], [2, first, second, first, second]);
  const named = new nn.Sequential({ fc: first, act: second });
  assert.equal(stateKeys(named), "fc.weight fc.bias");
  const x = torch.ones(1, 2);
  assert.deepEqual(named.forward(x).tolist(), first.forward(x).tanh().tolist());
  assert.equal(new nn.Sequential().forward(x), x);
});

test("required arguments can be named", () => {
  const { weight } = new nn.Conv2d(3, { outChannels: 8, kernelSize: [1, 2] });
  assert.deepEqual(weight.shape, [8, 3, 1, 2]);
  assert.deepEqual(F.pad(weight, { pad: [1, 1] }).shape, [8, 3, 1, 4]);
});

test("zeroGrad clears or zeroes, and requiresGrad_ freezes", () => {
  const layer = new nn.Linear(2, 1);
  layer.forward(torch.ones(2)).backward();
  layer.zeroGrad({ setToNone: false });
  assertTensor(layer.weight.grad, "float32", [[0, 0]]);
  layer.zeroGrad();
  assert.equal(layer.weight.grad, null);
  assert.equal(layer.requiresGrad_(false).forward(torch.ones(2)).requiresGrad, false);
});

test("a parameter shares its data's memory, but not its graph", () => {
  const data = torch.ones(2);
  const parameter = new nn.Parameter(data);
  data.add_(1);
  assertTensor(parameter, "float32", [2, 2]);
  assert.deepEqual([parameter.requiresGrad, data.requiresGrad], [true, false]);
  const table = nn.Embedding.fromPretrained(torch.tensor([[1], [2]]));
  assertTensor(table.forward(torch.tensor([1], { dtype: "int64" })), "float32", [[2]]);
  assert.equal(table.weight.requiresGrad, false);
});

test("a checkpoint goes through safetensors, and is then independent of the module", () => {
  const make = () => new nn.Sequential(new nn.Linear(30, 40), new nn.BatchNorm1d(40));
  const [source, target] = [make(), make()];
  source.forward(torch.arange(60).float().view(2, 30));
  const arrays = np.loadSafetensors(np.saveSafetensors(source.stateDict()));
  assert.deepEqual(target.loadStateDict(arrays), { missingKeys: [], unexpectedKeys: [] });
  arrays["0.weight"].fill(0);
  assert.deepEqual(valuesOf(target), valuesOf(source));
});

test("loadStateDict names every problem and then changes nothing", () => {
  const module = new nn.Sequential(new nn.Linear(2, 1), new nn.Linear(1, 1));
  const before = valuesOf(module);
  const partial = {
    "0.weight": torch.ones(1, 2),
    "0.bias": torch.ones(1),
    "1.bias": torch.ones(1),
    other: torch.ones(1),
  };
  assertThrows(
    () => module.loadStateDict({ ...partial, "1.bias": torch.ones(3) }),
    RangeError,
    /Missing key\(s\) in state_dict: "1.weight"/,
    /Unexpected key\(s\) in state_dict: "other"/,
    /size mismatch for 1.bias: .*\[3\].*\[1\]/,
  );
  assertThrows(() => module.loadStateDict({ "0.bias": torch.ones(2) }, false), RangeError, /size mismatch for 0.bias/);
  assertThrows(
    () => module.loadStateDict({ ...partial, "1.weight": 1 }, false),
    TypeError,
    /"1.weight" must be a tensor/,
  );
  assert.deepEqual(valuesOf(module), before);
  const keys = module.loadStateDict(partial, { strict: false });
  assert.deepEqual(keys, { missingKeys: ["1.weight"], unexpectedKeys: ["other"] });
  assertTensor(module[0].weight, "float32", [[1, 1]]);
});

test("a checkpoint needs no count of batches", () => {
  const { num_batches_tracked, ...older } = new nn.BatchNorm2d(2).stateDict();
  assert.deepEqual(new nn.BatchNorm2d(2).loadStateDict(older).missingKeys, []);
});

test("tied weights stay tied, and a checkpoint needs them once", () => {
  const module = new Tied();
  assert.deepEqual([module.parameters().length, stateKeys(module)], [1, "tokenTable.weight head.weight"]);
  for (const assign of [false, true]) {
    module.loadStateDict({ "head.weight": torch.ones(40, 30) }, { assign });
    assert.equal(module.to("float64").head.weight, module.tokenTable.weight);
    assertTensor(module.forward(torch.arange(1)), "float64", [listOf(40, () => 30)]);
  }
});

test("a large model costs nothing until it is used, and loading copies it once, or not at all with assign", () => {
  const weights = np.ones([1024, 1024], "float16").compute();
  const checkpoint = { "0.weight": weights, "1.weight": weights.copy().compute() };
  const make = () => {
    const model = new nn.Sequential(new nn.Embedding(1024, 1024, 0), new nn.Linear(1024, 1024, false));
    nn.init.normal_(model[1].weight, 0, 0.02);
    return model;
  };
  const costOf = (fn) => {
    const before = np.memory().computedBytes;
    fn();
    return Math.round((np.memory().computedBytes - before) / weights.nbytes);
  };
  let model;
  const costs = [
    costOf(() => (model = make().half())),
    costOf(() => model.loadStateDict(checkpoint)),
    costOf(() => (model = make())),
    costOf(() => model.loadStateDict(checkpoint, { assign: true })),
  ];
  assert.deepEqual(costs, [0, 2, 0, 0]);
  assert.ok(np.sharesMemory(model[0].weight.detach().numpy(), weights));
  assert.deepEqual([model[0].weight.dtype, model[0].weight.requiresGrad], ["float16", true]);
});

test("to converts floats and their gradients in place, and frees the old elements", () => {
  for (const dtype of ["float16", "bfloat16"]) {
    const model = new nn.Sequential(new nn.Linear(512, 512), new nn.BatchNorm1d(512));
    const [{ weight }, x] = [model[0], torch.ones(2, 512)];
    const expected = torch.noGrad(() => model.eval().forward(x));
    np.scope(() => model.forward(x).sum().backward());
    const before = np.memory().blockBytes;
    assert.equal(model.to(dtype)[0].weight, weight);
    assert.ok(before - np.memory().blockBytes >= 0.9 * weight.numel() * 4);
    const dtypes = [weight, weight.grad, ...model.buffers()].map((tensor) => tensor.dtype);
    assert.deepEqual(dtypes, [dtype, dtype, dtype, dtype, "int64"]);
    for (const input of [x, x.to(dtype)]) {
      const y = model.forward(input).detach();
      assert.equal(y.dtype, input.dtype);
      assertClose(y.numpy(), expected.numpy(), 0.02);
    }
  }
});

test("modules and optimizers outlive the scopes that they were made and stepped in", () => {
  const train = (within) => {
    torch.manualSeed(1);
    let [model, optimizer] = [];
    within(() => {
      model = new nn.Sequential(new nn.Linear(40, 600), new nn.BatchNorm1d(600), new nn.Dropout()).double();
      optimizer = new optim.Adam(model.parameters());
    });
    for (let i = 0; i < 3; i++) {
      within(() => {
        optimizer.zeroGrad();
        model.forward(torch.arange(120).double().view(3, 40).sin()).pow(2).mean().backward();
        optimizer.step();
        optimizer.loadStateDict(optimizer.stateDict());
        model.loadStateDict(model.stateDict(), { assign: true });
      });
    }
    return valuesOf(model);
  };
  assert.deepEqual(
    train(np.scope),
    train((fn) => fn()),
  );
});

test("a complex parameter is clipped and optimized as two real ones", () => {
  const parts = np.linspace(-1, 2, 12).astype("float64").reshape(2, 3, 2);
  const toComplex = (pairs) => pairs.copy().view("complex128").squeeze(-1);
  const settings = {
    SGD: { momentum: 0.9, dampening: 0.1 },
    Adam: { amsgrad: true, weightDecay: 0.1 },
    AdamW: {},
    RMSprop: { centered: true, momentum: 0.5 },
  };
  for (const [name, options] of Object.entries(settings))
    for (const transform of [(fn) => fn, torch.compile]) {
      const [pairs, numbers] = [parts, toComplex(parts)].map((start) => {
        const parameter = new nn.Parameter(torch.tensor(start));
        const optimizer = new optim[name]([parameter], { lr: 0.1, ...options });
        const step = transform(() => {
          optimizer.zeroGrad();
          parameter.abs().pow(2).sum().backward();
          nn.utils.clipGradNorm_([parameter], 0.5);
          optimizer.step();
        });
        for (let i = 0; i < 3; i++) step();
        return parameter.detach().numpy();
      });
      assertClose(numbers.view("float64").ravel(), pairs.ravel().tolist(), 1e-12, name);
    }
});

test("Unflatten takes an empty batch", () => {
  assert.deepEqual(new nn.Unflatten(1, [-1, 2]).forward(torch.zeros(0, 4)).shape, [0, 2, 2]);
});

test("dropout keeps the mean, follows the seed, and passes gradients where it passes values", () => {
  const x = torch.ones(50, 40, 5, 4, { requiresGrad: true });
  const draw = (fn, input = x) => {
    torch.manualSeed(3);
    return fn(input, 0.25);
  };
  const y = draw(F.dropout);
  assert.deepEqual(np.unique(y.detach().numpy()).toArray(), [0, Math.fround(4 / 3)]);
  assert.ok(Math.abs(y.mean().item() - 1) < 0.015);
  assert.deepEqual(draw(F.dropout).tolist(), y.tolist());
  assert.notDeepEqual(F.dropout(x, 0.25).tolist(), y.tolist());
  y.sum().backward();
  assert.deepEqual(x.grad.tolist(), y.tolist());
  for (const channels of [draw(F.dropout2d).flatten(2), draw(F.dropout1d, x.flatten(2))]) {
    assert.deepEqual(channels.min(2)[0].tolist(), channels.max(2)[0].tolist());
    assert.ok(Math.abs(channels.mean().item() - 1) < 0.06);
  }
});

test("initial values follow the seed, and are uncorrelated between rows, columns and layers", () => {
  const draw = () => new nn.Linear(300, 300).weight.detach().numpy();
  torch.manualSeed(5);
  const [first, second] = [draw(), draw()];
  torch.manualSeed(5);
  assert.ok(np.arrayEqual(draw(), first));
  const rows = np.concatenate([first, second, first.T.copy()]);
  // Of 400,000 correlations with a standard error of 0.058.
  assert.ok(np.triu(np.corrcoef(rows), 1).abs().max().item() < 0.33);
});

test("init fills views, and knows the gains", () => {
  const x = torch.zeros(2, 600);
  nn.init.ones_(x.get(1));
  assert.deepEqual(x.sum(1).tolist(), [0, 600]);
  assert.deepEqual(nn.init.eye_(torch.ones(2, 3)).flatten().tolist(), [1, 0, 0, 0, 1, 0]);
  const gains = [["relu"], ["tanh"], ["conv2d"], ["leaky_relu", 1]].map((args) => nn.init.calculateGain(...args));
  assert.deepEqual(gains, [Math.SQRT2, 5 / 3, 1, 1]);
});

test("the layers of an encoder start equal, and are separate", () => {
  const { layers } = new nn.TransformerEncoder(new nn.TransformerEncoderLayer(32, 2, 32), 2);
  assert.deepEqual(valuesOf(layers[0]), valuesOf(layers[1]));
  nn.init.zeros_(layers[0].linear1.weight);
  assert.ok(layers[1].linear1.weight.abs().sum().item() > 0);
  assert.deepEqual([layers[0].eval().dropout.training, layers[1].dropout.training], [false, true]);
});

test("isCausal needs no mask, and self-attention is attention to a copy", () => {
  const attention = new nn.MultiheadAttention(4, 2);
  const x = torch.arange(24).float().sin().view(3, 2, 4);
  const attnMask = torch.fromNumpy(np.tri(3, 3, 0, "bool").logicalNot());
  for (const keyPaddingMask of [null, torch.tensor([0, 0, 1, 0, 1, 0]).view(2, 3).bool()]) {
    const [expected] = attention.forward(x, x.clone(), x.clone(), { attnMask, keyPaddingMask });
    for (const needWeights of [true, false]) {
      const [y] = attention.forward(x, x, x, { isCausal: true, keyPaddingMask, needWeights });
      assertClose(y.detach().numpy(), expected.detach().numpy(), 1e-5);
    }
  }
});

const ones = torch.ones;
const leaves = () => [ones(1, { requiresGrad: true })];
const ids = (...values) => torch.tensor(values, { dtype: "int64" });

for (const [call, errorClass, message] of [
  [() => new nn.Module().forward(), TypeError, /missing the required "forward"/],
  [() => new nn.Module().train("no"), TypeError, /mode must be true or false/],
  [() => new nn.Module().registerBuffer("eval", ones(1)), RangeError, /already exists/],
  [() => new nn.Module().registerBuffer("a.b", ones(1)), TypeError, /no dot/],
  [() => new nn.Linear(2, 2).to("int32"), TypeError, /^to: .*only accepts floating point dtypes/],
  [() => new nn.Parameter([1, 2]), TypeError, /^Parameter: data must be a tensor/],
  [() => new nn.Parameter(ids(1)), TypeError, /no gradient with respect to int64/],
  [() => new nn.Sequential(F.relu), TypeError, /must be a Module/],
  [() => new nn.ModuleList().get(0), RangeError, /index 0 is out of range/],
  [() => new nn.Linear(2), TypeError, /^Linear: outFeatures is missing/],
  [() => new nn.Linear(2, 1.5), RangeError, /^Linear: outFeatures must be a whole number/],
  [() => new nn.Linear(2, 1, { use_bias: false }), TypeError, /unknown option "use_bias"; use .*bias/],
  [() => new nn.Linear(2, 1).forward(ones(4, 3)), RangeError, /shapes cannot be multiplied \(4x3 and 2x1\)/],
  [() => new nn.Embedding(2, 1).forward(ids(2)), RangeError, /index out of range in self: 2/],
  [() => new nn.Embedding(2, 1).forward(ones(1)), TypeError, /not float32; convert it with long/],
  [() => new nn.Conv2d(3, 4, 3, { groups: 2 }), RangeError, /inChannels must be divisible by groups/],
  [() => new nn.Conv2d(3, 4, [3, 3, 3]), TypeError, /kernelSize must be one integer or a list of 2/],
  [() => new nn.Conv1d(3, 4, 3, 2, "same"), RangeError, /not supported for strided/],
  [() => new nn.BatchNorm2d(2).forward(ones(2, 2)), RangeError, /expected 4D input/],
  [() => new nn.BatchNorm1d(2).forward(ones(1, 2)), RangeError, /more than 1 value per channel/],
  [() => new nn.GroupNorm(2, 3), RangeError, /divisible/],
  [() => new nn.Dropout(2), RangeError, /between 0 and 1, but got 2/],
  [() => new nn.MultiheadAttention(5, 2), RangeError, /embedDim must be divisible by numHeads/],
  [() => new nn.MultiheadAttention(2, 1).forward(ones(1, 2), ones(1, 3), ones(1, 2)), RangeError, /dimensions of 2/],
  [() => new nn.TransformerEncoderLayer(2, 1, { activation: "swish" }), RangeError, /"relu", "gelu"/],
  [() => new nn.LSTM(2, 3).forward(ones(4, 1, 5)), RangeError, /expected 2, got 5/],
  [() => new nn.LSTM(2, 3).forward(ones(4, 1, 2), ones(1, 1, 3)), TypeError, /hx must be a list of two/],
  [() => new nn.GRU(2, 3).forward(ones(4, 1, 2), ones(1, 2, 3)), RangeError, /hx of size \[1, 1, 3\]/],
  [() => new nn.MSELoss({ reduction: "avg" }), RangeError, /reduction must be one of/],
  [() => F.crossEntropy(ones(2, 3), ids(0, 3)), RangeError, /target 3 is out of bounds/],
  [() => F.crossEntropy(ones(2, 3), ids(0)), RangeError, /input batch size \(2\) to match target batch size \(1\)/],
  [() => nn.init.xavierUniform_(ones(3)), RangeError, /at least 2 dimensions/],
  [() => new optim.SGD([]), RangeError, /empty parameter list/],
  [() => new optim.SGD(ones(1)), TypeError, /params must be a list/],
  [() => new optim.SGD([leaves()[0].mul(2)]), TypeError, /non-leaf/],
  [() => new optim.SGD(leaves(), -1), RangeError, /^SGD: invalid learning rate: -1/],
  [() => new optim.SGD(leaves(), { nesterov: true }), RangeError, /requires a momentum/],
  [() => new optim.Adam(leaves(), { betas: [0.9, 1] }), RangeError, /beta parameter at index 1/],
  [() => new optim.Adam([{ params: leaves(), weight_decay: 0 }]), TypeError, /unknown option "weight_decay"/],
  [(params = leaves()) => new optim.Adam([{ params }, { params }]), RangeError, /more than one parameter group/],
  [() => new optim.Adam(leaves()).loadStateDict({ state: {}, param_groups: [] }), RangeError, /number of parameter/],
  [() => new optim.lrScheduler.StepLR(leaves(), 1), TypeError, /must be an Optimizer/],
]) {
  test(`${nameOf(call)} is refused`, () => assertThrows(call, errorClass, message));
}
