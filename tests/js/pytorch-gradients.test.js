// First and second derivatives through complex numbers, transforms, decompositions and layers, against PyTorch.
import assert from "node:assert/strict";
import * as np from "numlane";
import { assertClose } from "./support/arrays.js";
import { EXPORTS } from "./support/exports.js";
import { gradientsOf } from "./support/gradients/differences.js";
import { complexOf, partsOf, WITHOUT_PHASES } from "./support/gradients/phases.js";
import { testEach } from "./support/oracle/pytorch.js";

function arrayOf({ dtype, shape, parts }) {
  const values = np.array(parts, "float64");
  return (dtype === "float64" ? values : complexOf(values.get("::2"), values.get("1::2"))).reshape(shape);
}

function lossOf(results) {
  const terms = [results].flat().flatMap((y, k) => {
    const angles = np.arange(y.size).add(k).reshape(y.shape);
    return partsOf(y).map((part, i) => part.mul([np.cos, np.sin][i](angles)).add(part.square().mul(0.1)).sum());
  });
  return terms.reduce((total, term) => total.add(term));
}

const NARROW = { float64: "float32", complex128: "complex64" };

const plainly = (fn, arrays, options) => fn(...arrays, options);
const pool = (fn, [x], { size, ...options }) => fn(x, size, options);
const CALLS = {
  "nn.maxPool2d": pool,
  "nn.avgPool2d": pool,
  "nn.adaptiveAvgPool2d": pool,
  "nn.scaledDotProductAttention": (fn, [q, k, v, mask], options) => fn(q, k, v, mask ? { ...options, mask } : options),
};

function checkCase({ name, args, options, value, expected }) {
  const observed = WITHOUT_PHASES[name] ?? ((results) => results);
  const call = (...arrays) => (CALLS[name] ?? plainly)(EXPORTS.get(name), arrays, options);
  const first = gradientsOf((...arrays) => lossOf(observed(call(...arrays))));
  const second = gradientsOf((...arrays) => lossOf(first(...arrays)));
  const check = (gradient, inputs, wanted, tolerance) =>
    gradient(...inputs).forEach((got, k) => {
      assert.equal(got.dtype, inputs[k].dtype);
      const want = partsOf(arrayOf(wanted[k]));
      const label = `the ${gradient === first ? "first" : "second"} ${got.dtype} derivative by input ${k}`;
      for (const [i, part] of partsOf(got).entries()) assertClose(part, want[i], tolerance, label);
    });
  const inputs = args.map(arrayOf);
  if (value) assertClose(call(...inputs), arrayOf(value), 1e-12, "the value");
  for (const [order, wanted] of expected.entries()) check([first, second][order], inputs, wanted, 1e-9);
  const narrowed = inputs.map((input) => input.astype(NARROW[input.dtype]));
  check(first, narrowed, expected[0], 2e-3);
}

for (const family of ["gradients", "np_nn"])
  await testEach(family, (name) => `the derivatives of ${name} are PyTorch's`, checkCase);
