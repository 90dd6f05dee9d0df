// torch.nn and torch.optim against PyTorch's own results.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertThrows, listOf, Refusal } from "./support/arrays.js";
import { assertMatches, decode, lossOf, tensorsIn } from "./support/oracle/networks.js";
import { testEach } from "./support/oracle/pytorch.js";

const { nn, optim } = torch;
const FLOATS = ["float64", "float32"];
const tested = new Set();

function title(text) {
  return (name) => {
    tested.add(name);
    return `${name} ${text}`;
  };
}

await testEach("functional", title("gives PyTorch's values and gradients"), (each) => {
  const fn = nn.functional[each.name];
  if (each.throws) return assertThrows(() => fn(...decode(each.args)), Refusal, new RegExp(`^${each.name}: `));
  for (const float of FLOATS) {
    const args = decode(each.args, float);
    const tensors = tensorsIn(args).map((tensor, i) => tensor.requiresGrad_(each.after[i].gradient !== null));
    const result = fn(...args);
    assertMatches(result, each.result, float, "the result");
    if (result.requiresGrad) lossOf(result).backward();
    const after = tensors.map((tensor) => ({ tensor, gradient: tensor.grad }));
    assertMatches(after, each.after, float, "the arguments");
  }
  if (!each.halfDtype) return;
  const half = fn(...decode(each.args, "bfloat16"));
  assert.equal(half.dtype, each.halfDtype);
  assertClose(half.numpy(), decode(each.result).numpy(), 0.03, "the result in bfloat16");
});

function built(name, args) {
  return new nn[name](...args.map((arg) => (arg?.layer ? built(arg.layer, arg.args) : decode(arg, "float32"))));
}

await testEach("layers", title("has PyTorch's keys, values and gradients"), (each) => {
  for (const float of FLOATS) {
    const module = built(each.name, each.args);
    const dtypes = Object.entries(module.stateDict()).map(([key, tensor]) => [key, tensor.dtype]);
    assert.deepEqual(dtypes, Object.entries(each.dtypes));
    const keys = module.namedParameters().map(([key]) => key);
    assert.deepEqual(keys, each.parameters);
    module.to(float).loadStateDict(decode(each.state));
    for (const [i, expected] of each.passes.entries()) {
      module.train(i < 2).zeroGrad();
      const inputs = decode(each.inputs, float);
      const tensors = tensorsIn(inputs).map((tensor, k) => tensor.requiresGrad_(expected.gradients[k] !== null));
      const results = module.forward(...inputs);
      lossOf(results).backward();
      const gradients = [...tensors, ...module.parameters()].map((tensor) => tensor.grad);
      assertMatches(
        { results, gradients, buffers: Object.fromEntries(module.namedBuffers()) },
        expected,
        float,
        `pass ${i}`,
      );
    }
  }
});

function assertDistributed(tensors, { mean, std, min, max, kurtosis }, key) {
  const x = np.concatenate(tensors.map((tensor) => tensor.numpy().astype("float64").ravel()));
  const near = (got, want, tolerance, name) =>
    assert.ok(Math.abs(got.item() - want) <= tolerance, `${key} has a ${name} of ${got}, not ${want}`);
  // About six standard errors.
  const error = 6 / Math.sqrt(x.size);
  near(x.mean(), mean, error * std, "mean");
  near(x.std(), std, error * std, "standard deviation");
  if (std === 0) return;
  near(x.sub(mean).div(x.std()).pow(4).mean(), kurtosis, 5 * error, "kurtosis");
  // Normal numbers have no bounds.
  if (kurtosis > 2.7) return;
  near(x.min(), min, 0.05 * std, "minimum");
  near(x.max(), max, 0.05 * std, "maximum");
}

await testEach("initializers", title("starts with PyTorch's distribution"), ({ name, args, shape, expected }) => {
  torch.manualSeed(0);
  const draw = () =>
    shape ? { tensor: nn.init[name](torch.zeros(shape), ...args) } : new nn[name](...args).stateDict();
  const states = listOf(8, draw);
  assert.deepEqual(Object.keys(states[0]), Object.keys(expected));
  for (const [key, summary] of Object.entries(expected)) {
    const tensors = states.map((state) => state[key]);
    assertDistributed(tensors, summary, key);
  }
});

/** Takes PyTorch's steps from `first` on. After the first, it starts from PyTorch's parameters and state. */
function checkSteps({ optimizer: name, args, clip, start, steps }, float, first, transform) {
  const parameters = decode(steps[first - 1]?.parameters ?? start, float).map((data) => new nn.Parameter(data));
  const [a, b, c, late] = parameters;
  const groups = [{ params: [a, b] }, { params: [c, late], lr: 0.02 }];
  const optimizer = new optim[name](groups, ...(first === 0 ? args : []));
  if (first > 0) optimizer.loadStateDict(decode(steps[first - 1].stateDict));
  const step = transform((usesLate) => {
    optimizer.zeroGrad();
    lossOf([a.mul(b).sin().mul(c), usesLate ? late.pow(2) : null]).backward();
    const norm = clip && nn.utils[clip[0]](parameters, ...clip.slice(1));
    optimizer.step();
    return norm;
  });
  for (let i = first; i < steps.length; i++) {
    const { stateDict, ...expected } = steps[i];
    assertMatches({ norm: step(i % 3 > 0), parameters }, expected, float, `step ${i}`);
    const saved = optimizer.stateDict();
    for (const state of Object.values(saved.state)) delete state.is_first_step;
    const used = Object.entries(stateDict.state).filter(([, state]) => Object.keys(state).length > 0);
    assertMatches(saved.state, Object.fromEntries(used), float, `the state after step ${i}`);
    for (const [k, group] of saved.param_groups.entries())
      for (const key in group) assert.deepEqual(group[key], stateDict.param_groups[k][key], key);
  }
}

await testEach("optimizers", title("takes PyTorch's steps, compiled or not, and resumes from its state"), (each) => {
  for (const float of FLOATS)
    for (const first of [0, 1, 3])
      for (const transform of [(fn) => fn, torch.compile]) checkSteps(each, float, first, transform);
});

function scheduler(optimizer, [name, ...args]) {
  if (name === "LambdaLR") args[0] = (epoch) => 1 / (epoch + 2);
  if (name === "SequentialLR") args[0] = args[0].map((inner) => scheduler(optimizer, inner));
  return new optim.lrScheduler[name](optimizer, ...args);
}

await testEach("schedules", title("gives PyTorch's rates, and resumes"), ({ args, rates }) => {
  const start = () => {
    const optimizer = new optim.SGD([{ params: [torch.zeros(1)] }, { params: [torch.zeros(1)], lr: 0.5 }], 0.1);
    return [optimizer, ...args.map((each) => scheduler(optimizer, each))];
  };
  let parts = start();
  for (const [epoch, expected] of rates.entries()) {
    if (epoch === 4) parts = start().map((part, i) => part.loadStateDict(parts[i].stateDict()) ?? part);
    assertClose(np.array(parts[1].getLastLr()), expected, 1e-12, `epoch ${epoch}`);
    for (const each of parts.slice(1)) each.step();
  }
});

test("every function and class has cases from PyTorch, or is tested by hand", () => {
  const names = [nn, nn.functional, nn.init, nn.utils, optim, optim.lrScheduler].flatMap((namespace) =>
    Object.keys(namespace).filter((name) => typeof namespace[name] === "function"),
  );
  const byHand = "Buffer Module ModuleList Parameter dropout1d dropout2d calculateGain eye_ Optimizer LRScheduler";
  assert.deepEqual(
    names.filter((name) => !tested.has(name)),
    byHand.split(" "),
  );
});
