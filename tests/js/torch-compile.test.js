// A compiled training step leaves parameters and their gradients as the step itself does.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as np from "numlane";
import * as torch from "numlane/torch";

function network(width) {
  const rng = np.random.defaultRng(width);
  const draw = (...shape) => torch.tensor(rng.normal(0, 0.3, shape), { dtype: "float64" });
  const parameters = [draw(width, width), draw(width, 2)].map((each) => each.requiresGrad_());
  const loss = (x) => x.matmul(parameters[0]).tanh().matmul(parameters[1]).pow(2).mean();
  const clear = () => {
    for (const each of parameters) each.grad = null;
  };
  const update = () =>
    torch.noGrad(() => {
      for (const each of parameters) if (each.grad) each.sub_(each.grad.mul(0.1));
    });
  return { parameters, loss, clear, update, draw };
}

const STEPS = {
  "clears first": ({ loss, clear, update }, x) => {
    clear();
    const value = loss(x);
    value.backward();
    update();
    return value;
  },
  "clears last": ({ loss, clear, update }, x) => {
    const value = loss(x);
    value.backward();
    update();
    clear();
    return value.div(2);
  },
  "never clears": ({ loss }, x) => {
    const value = loss(x);
    value.backward();
    return value.detach();
  },
  "returns a gradient": ({ loss, clear, parameters }, x) => {
    clear();
    loss(x).backward();
    loss(x.neg().exp()).backward();
    return parameters[1].grad;
  },
};

function assertSame(actual, expected, label) {
  assert.equal(actual === null, expected === null, label);
  if (actual) assert.ok(np.allclose(actual.detach(), expected.detach(), 1e-10, 1e-12), label);
}

for (const [name, step] of Object.entries(STEPS)) {
  for (const width of [2, 12, 70]) {
    test(`a step that ${name}, at width ${width}`, () => {
      const [plain, other] = [network(width), network(width)];
      let calls = 0;
      const compiled = torch.compile((x) => {
        calls++;
        return step(other, x);
      });
      for (let i = 0; i < 6; i++) {
        const x = plain.draw(5, width);
        assertSame(compiled(x), step(plain, x), `the result of step ${i}`);
        for (const [k, expected] of plain.parameters.entries()) {
          assertSame(other.parameters[k], expected, `parameter ${k} after step ${i}`);
          assertSame(other.parameters[k].grad, expected.grad, `gradient ${k} after step ${i}`);
        }
      }
      assert.equal(calls, name === "never clears" ? 2 : 1);
    });
  }
}

test("a gradient from before a compiled step keeps its values", () => {
  const net = network(4);
  const step = torch.compile((x) => STEPS["clears first"](net, x));
  step(net.draw(3, 4));
  const [held, values] = [net.parameters[0].grad, net.parameters[0].grad.tolist()];
  step(net.draw(3, 4));
  assert.deepEqual(held.tolist(), values);
  assert.notDeepEqual(net.parameters[0].grad.tolist(), values);
});

test("a compiled forward pass passes gradients back, except under noGrad", () => {
  const [net, plain] = [network(4), network(4)];
  const [forward, x] = [torch.compile(net.loss), net.draw(3, 4)];
  for (let i = 0; i < 2; i++) assert.equal(torch.noGrad(() => forward(x)).requiresGrad, false);
  forward(x).backward();
  plain.loss(x).backward();
  assertSame(net.parameters[0].grad, plain.parameters[0].grad);
});

test("freezing a parameter between calls is noticed", () => {
  const net = network(4);
  const [step, x] = [torch.compile((x) => STEPS["clears first"](net, x)), net.draw(3, 4)];
  const moves = () => {
    const before = net.parameters[0].tolist();
    step(x);
    return String(before) !== String(net.parameters[0].tolist());
  };
  for (const on of [true, true, false, false, true]) {
    net.parameters[0].requiresGrad_(on);
    assert.equal(moves(), on);
  }
});

test("an argument that the function makes a leaf is one afterwards", () => {
  const slope = torch.compile((x) => x.requiresGrad_().pow(2).sum().backward());
  for (const value of [1, 2, 3]) {
    const x = torch.tensor([value]);
    slope(x);
    assert.deepEqual(x.grad.tolist(), [2 * value]);
  }
});

test("a step that throws leaves the gradients as they were", () => {
  const net = network(4);
  net.loss(net.draw(3, 4)).backward();
  const before = net.parameters[0].grad.tolist();
  assert.throws(() => torch.compile((x) => STEPS["clears first"](net, x).item())(net.draw(3, 4)), /inside compile/);
  assert.deepEqual(net.parameters[0].grad.tolist(), before);
});
