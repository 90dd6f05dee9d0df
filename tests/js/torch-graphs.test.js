// autograd.grad, retainGraph, createGraph and custom functions. The programs are those of oracle/pytorch/graphs.py.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";
import { assertClose, assertElements, assertThrows, LONG, nameOf, Refusal, ramp } from "./support/arrays.js";
import { testEach } from "./support/oracle/pytorch.js";
import { assertTensor, leaf } from "./support/tensors.js";

const { grad } = torch.autograd;
const [retainGraph, createGraph, allowUnused] = [true, true, true];

class Cube extends torch.autograd.Function {
  static forward(ctx, x) {
    ctx.saveForBackward(x);
    return x.pow(3);
  }

  static backward(ctx, g) {
    return g.mul(3).mul(ctx.savedTensors[0].pow(2));
  }
}

class Exp extends torch.autograd.Function {
  static forward(ctx, x) {
    const y = x.exp();
    ctx.saveForBackward(y);
    return y;
  }

  static backward(ctx, g) {
    return g.mul(ctx.savedTensors[0]);
  }
}

class Several extends torch.autograd.Function {
  static forward(ctx, x, w, scale) {
    ctx.saveForBackward(x, null, w);
    ctx.scale = scale;
    return [x.mul(w).mul(scale), x.argmax(), x.add(w)];
  }

  static backward(ctx, byProduct, _, bySum) {
    const [x, , w] = ctx.savedTensors;
    const parts = [w, x].map((other) => byProduct.mul(other).mul(ctx.scale).add(bySum));
    return [...parts.map((part, i) => (ctx.needsInputGrad[i] ? part : null)), null, null];
  }
}

class Reverse extends torch.autograd.Function {
  static forward = (_, x) => x;
  static backward = (_, g) => [g.neg(), null];
}

const twice = (y, x) => [...grad(y, x), ...grad(y, x)];

const PROGRAMS = {
  "several outputs"(x, w) {
    const y = x.mul(w);
    return [...grad([y, y.sum(), y], [w, x, w], { gradOutputs: [x.detach(), null, y.detach()] }), x.grad];
  },
  "non leaves"(x, w) {
    const y = x.mul(w);
    const z = y.tanh();
    return grad(z.mul(y).sum(), [z, y, x]);
  },
  views(x, w) {
    const turned = x.t();
    const rows = turned.get("1:");
    const product = rows.get(0).mul(rows.get([1, 1]).t());
    return grad(product.sum().add(turned.get(2).pow(2).sum()).add(x.mul(w).sum()), [rows, turned, x]);
  },
  expanded(x, w) {
    const wide = w.expand(2, 3);
    return grad(wide.mul(x).sum(), [wide, w]);
  },
  itself(x, w) {
    const y = x.mul(w).sum();
    return grad(y, [y, w]);
  },
  unused: (x, w) => grad(x.sum(), [x, w], { allowUnused }),
  "unused refused": (x, w) => grad(x.sum(), [x, w]),
  "constant input": (x, w) => grad(x.mul(w).sum(), w.detach(), { allowUnused }),
  "missing seed": (x, w) => grad(x.mul(w), x),
  "wrong seed": (x, w) => grad(x.mul(w), x, { gradOutputs: w }),
  freed: (x, w) => twice(x.mul(w).sum(), x),
  "partly freed"(x, w) {
    const y = x.mul(w);
    return [...grad(y.mul(y).sum(), y), ...grad(y.sum(), x)];
  },
  retained(x, w) {
    const y = x.mul(w).tanh();
    y.backward(x.detach(), { retainGraph });
    y.sum().backward({ retainGraph });
    return [...grad(y.sum(), x), x.grad, w.grad];
  },
  "third derivative"(x, w) {
    const found = [x.mul(w).sin()];
    for (let i = 0; i < 3; i++) found.push(...grad(found.at(-1).sum(), x, { createGraph }));
    return found;
  },
  penalty(x, w) {
    const y = x.matmul(w).tanh();
    const [slope] = grad(y, x, { gradOutputs: torch.ones(2), createGraph });
    y.sum().add(slope.pow(2).sum()).backward();
    return [x.grad, w.grad];
  },
  "through seed": (x, w) => grad(grad(x.mul(x), x, { gradOutputs: x.mul(w), createGraph })[0].sum(), [x, w]),
  "created grad"(x, w) {
    x.pow(3).mul(w).sum().backward({ createGraph });
    const first = x.grad;
    x.mul(x).sum().backward(null, { createGraph });
    return [first, x.grad, ...grad(x.grad.sum(), [x, w])];
  },
  "created in no grad"(x, w) {
    const y = x.mul(w).sum();
    return torch.noGrad(() => grad(y, x, { createGraph }));
  },
  "custom twice"(x, w) {
    const [slope] = grad(Exp.apply(Cube.apply(x).mul(w)).sum(), x, { createGraph });
    return [slope, ...grad(slope.sum(), [x, w])];
  },
  "custom outputs"(x, w) {
    const [product, best, total] = Several.apply(x, w, 2);
    return [best, ...grad(product.sum(), [x, w], { retainGraph }), ...grad(product.mul(total).sum(), [total, x, w])];
  },
  "custom needs"(x, w) {
    Several.apply(x.detach(), w, 3)[0].sum().backward();
    return torch.noGrad(() => [x.grad, w.grad, Cube.apply(x)]);
  },
  "custom none"(x, w) {
    Reverse.apply(x, w.mul(w)).mul(x).sum().backward();
    return [x.grad, w.grad];
  },
  "custom freed": (x) => twice(Cube.apply(x).sum(), x),
};

await testEach(
  "graphs",
  (name) => `the program "${name}" does what it does in PyTorch`,
  ({ name, args, throws, results }) => {
    const run = () => PROGRAMS[name](...args.map((each) => torch.tensor(each, { dtype: "float64" }).requiresGrad_()));
    if (throws) return assertThrows(run, Refusal, /^autograd\.grad: /);
    const got = run();
    const outline = (list) => list.map((each) => each?.requiresGrad);
    assert.deepEqual(outline(got), outline(results));
    for (const [i, result] of results.entries())
      if (result) assertClose(got[i].detach().numpy(), result.values, 1e-13, `result ${i}`);
  },
);

test("saved tensors outlive a scope, and later writes", () => {
  const x = leaf(ramp(LONG, "float64"));
  const y = np.scope(() => Cube.apply(x.add(1)).add(Cube.apply(x)).sum());
  torch.noGrad(() => x.zero_());
  y.backward();
  assertElements(np.round(x.grad.numpy()), (i) => 3 * (i + 1) ** 2 + 3 * i ** 2);
});

test("a custom function works under the transformations", () => {
  const x = torch.tensor([1, 2]);
  assertTensor(np.vmap(np.grad((a) => Cube.apply(a)))(x), "float32", [3, 12]);
  assertTensor(np.jvp((a) => Cube.apply(a), [x], [x])[1], "float32", [3, 24]);
});

test("steps with a second derivative, each in a scope, hold constant memory", () => {
  const x = leaf(ramp(LONG).div(LONG));
  const step = () =>
    np.scope(() => {
      const y = Exp.apply(Cube.apply(np.cumsum(x).sin())).sum();
      y.add(grad(y, x, { createGraph })[0].pow(2).sum()).backward();
      x.grad.dispose();
    });
  step();
  const { blocks } = np.memory();
  for (let i = 0; i < 5; i++) step();
  assert.ok(np.memory().blocks <= blocks, `${np.memory().blocks - blocks} more blocks are held`);
});

function byExpanded(x) {
  const wide = x.expand(2, 2);
  return grad(wide.get(0).sum(), wide);
}

const REFUSALS = [
  [(x) => grad(x.sum(), x, torch.ones()), /options must be an object/],
  [(x) => grad(x.sum(), x, { create_graph: true }), /createGraph/],
  [(x) => grad(x.sum(), []), /inputs must be a tensor/],
  [(x) => grad([x, x], x, { gradOutputs: x }), /gradOutputs must be a list of 2/],
  [(x) => x.sum().backward({ retainGraph: 1 }), /^backward: retainGraph/],
  [
    (x) =>
      Reverse.apply(x)
        .add(Reverse.apply(x, 1, 2))
        .sum()
        .backward(),
    /^backward: .*a list of 3/,
  ],
  [(x) => Several.apply(x, 2, 3), /saveForBackward/],
  [(x) => torch.autograd.Function.apply(x), /static forward/],
  [(x) => [x].map(Cube.apply), /F\.apply/],
  [byExpanded, /expanded/],
];

for (const [call, message] of REFUSALS) {
  test(`${nameOf(call)} throws`, () => assertThrows(() => call(leaf([1, 2])), TypeError, message));
}
